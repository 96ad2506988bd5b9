"""Finds and reads the settings file."""

import os
from pathlib import Path
from typing import Any

from platformdirs import user_config_path
from pydantic import BaseModel, ValidationError

from arrowoutd.settings import Settings


class SettingsError(Exception):
    """Names the file, the key and what is allowed."""


def default_path() -> Path:
    named = os.environ.get("ARROWOUTD_CONFIG")
    return Path(named).expanduser() if named else user_config_path("arrowoutd") / "arrowoutd.yaml"


def file_in_use(path: Path | None = None) -> Path | None:
    """The file that `load_settings` reads, if any. Only a file that nobody named may be missing."""
    if path is None and not os.environ.get("ARROWOUTD_CONFIG") and not os.path.lexists(default_path()):
        return None
    return path or default_path()


def load_settings(path: str | os.PathLike[str] | None = None) -> Settings:
    """The settings in that file, or else in the user's own, or else the defaults."""
    file = file_in_use(None if path is None else Path(path))
    if file is None:
        return Settings()
    from arrowoutd.documents import MAX_BYTES, DocumentError, parse_yaml
    from arrowoutd.explain import problems

    try:
        with file.open("rb") as stream:
            document = parse_yaml(stream.read(MAX_BYTES + 1))
        return Settings.model_validate(_without_blanks({} if document is None else document, Settings))
    except FileNotFoundError:
        raise SettingsError(f"{file}: no such settings file; `arrowoutd config init` writes one.") from None
    except OSError as error:
        raise SettingsError(f"{file}: {error.strerror}.") from None
    except DocumentError as error:
        raise SettingsError(f"{file}: {error}.") from None
    except ValidationError as error:
        raise SettingsError("\n".join(f"{file}: {line}" for line in problems(error, Settings))) from None


def _without_blanks(values: Any, model: type[BaseModel]) -> Any:
    """Commenting out all that is under a section or a list leaves a null, which means the default."""
    if not isinstance(values, dict):
        return values
    kept = dict(values)
    for key in values.keys() & model.model_fields.keys():
        default = model.model_fields[key].get_default(call_default_factory=True)
        if isinstance(default, BaseModel):
            kept[key] = _without_blanks({} if values[key] is None else values[key], type(default))
        elif values[key] is None and default in ((), {}):
            del kept[key]
    return kept
