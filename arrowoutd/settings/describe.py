"""Settings as commented YAML, made from the model so that the two can't differ."""

import textwrap
from collections.abc import Iterator
from typing import Any

import yaml

from arrowoutd.explain import Schema, allowed, schema_of
from arrowoutd.settings import Settings

_WIDTH = 100
_HEADER = """\
# arrowoutd's settings, each with its default. A key that you leave out keeps its default.
# After a change, run `arrowoutd config check`.
"""
_TO_CHANGE = (
    "# To change one, remove the # before its key. The others then follow the defaults of later versions.\n"
)


def commented_defaults(*, active: bool = False) -> str:
    """The values are commented out unless `active`, so that a user's file does not pin today's defaults."""
    lines = _lines(schema_of(Settings), Settings().model_dump(mode="json"), "", "" if active else "#")
    return _HEADER + ("" if active else _TO_CHANGE) + "".join(f"{line}\n" for line in lines)


def as_yaml(settings: Settings) -> str:
    return yaml.safe_dump(settings.model_dump(mode="json"), sort_keys=False, allow_unicode=True)


def inline(value: Any) -> str:
    """A value as YAML on one line."""
    return yaml.safe_dump([value], default_flow_style=True, sort_keys=False, width=1 << 20).strip()[1:-1]


def _lines(schema: Schema, values: dict[str, Any], indent: str, mark: str) -> Iterator[str]:
    for position, (key, inner) in enumerate(schema["properties"].items()):
        if position or not indent:
            yield ""
        is_section = "properties" in inner
        for comment in (inner.get("description", ""), "" if is_section else f"Allowed: {allowed(inner)}."):
            yield from (f"{indent}# {line}" for line in textwrap.wrap(comment, _WIDTH - len(indent)))
        if is_section and inner["properties"]:
            yield f"{indent}{key}:"
            yield from _lines(inner, values[key], indent + "  ", mark)
        else:
            yield f"{indent}{mark}{key}: {inline(values[key])}"
