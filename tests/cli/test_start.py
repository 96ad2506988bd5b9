"""Commands start fast because of what they don't import."""

import os
import re

import pytest

import arrowoutd


@pytest.fixture
def imported(cli):
    def imported(*arguments):
        run = cli(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
        assert run.returncode == 0
        return set(re.findall(r"^import time:.*\| +(\w+)", run.stderr, re.MULTILINE))

    return imported


def test_version(cli):
    assert cli("--version").stdout == f"arrowoutd {arrowoutd.__version__}\n"


def test_help_imports_nothing_slow(imported):
    modules = imported("--help")
    assert "typer" in modules
    assert not modules & {"pydantic", "numpy", "cv2", "rich", "yaml", "loguru", "asyncio"}


def test_settings_need_no_picture_library(imported):
    assert not imported("config", "check") & {"numpy", "cv2", "numba", "PIL"}


def test_an_arrows_picture_needs_no_compiler_or_templates(imported, sample):
    modules = imported("solve", "--no-write", sample)
    assert "cv2" in modules
    assert not modules & {"numba", "jinja2", "rich", "pebble", "watchdog", "pillow_heif"}
