"""Finds and reads the settings file."""

import os
from pathlib import Path

import yaml
from platformdirs import user_config_path

from arrowoutd.settings import Settings


class SettingsError(Exception):
    """Names the file, the key and what is allowed."""


def default_path() -> Path:
    return Path(os.environ.get("ARROWOUTD_CONFIG") or user_config_path("arrowoutd") / "arrowoutd.yaml")


def load_settings(path: Path | None = None) -> Settings:
    if path is None and not default_path().exists():
        return Settings()
    path = path or default_path()
    try:
        return Settings.model_validate(yaml.safe_load(path.read_bytes()) or {})
    except (OSError, yaml.YAMLError, ValueError) as error:
        raise SettingsError(f"{path}: {error}") from error
