import json
import os

import pytest

SCENARIO = "20 10\n2\n2 5 1 0 y\n15 5 1 0 g\n2\n20 1\n0 0\n"


def test_run_reads_stdin_with_a_bom(cli):
    assert cli("cells", "run", input="\ufeff" + SCENARIO).stdout == "15.0 1.0 g\n2.0 5.0 y\n"


def test_run_refuses_past_the_limit(cli):
    done = cli("cells", "run", input=SCENARIO.replace("20 1\n", "1e9 1\n"))
    assert (done.returncode, done.stdout) == (1, "")
    assert "the limit is 10,000,000,000" in done.stderr


def test_random_is_seeded_and_needs_no_numba(cli):
    done = cli("cells", "random", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "numba" not in done.stderr
    assert done.stdout == cli("cells", "random").stdout != cli("cells", "random", "--seed", 1).stdout


def test_solve_writes_result_picture_and_page(cli, tmp_path):
    (tmp_path / "a.cells").write_text(SCENARIO)
    assert cli("solve", tmp_path / "a.cells").returncode == 0
    assert {path.suffix for path in tmp_path.iterdir()} == {".cells", ".json", ".jpg", ".html"}
    result = json.loads((tmp_path / "a.cells.arrowout.json").read_text())
    assert result["solution"] == {"cells": 2, "steps": 300, "answers": [[15, 1, "g"], [2, 5, "y"]]}


@pytest.mark.parametrize("key", ["Escape", "Space"])
def test_the_viewer_plays_pauses_seeks_and_names_a_cell(cli, tmp_path, browser, key):
    path = tmp_path / "page.html"
    assert cli("cells", "view", "--no-open", "-o", path, input=SCENARIO).returncode == 0
    with browser.new_page() as page:
        page.goto(path.as_uri())
        page.get_by_text("frames/s").wait_for()
        page.focus("#play")
        page.keyboard.press(key)
        assert page.inner_text("#rate") == "paused"
        for frame in ("200", "45"):
            page.fill("#seek", frame)
        box = page.locator("#box").bounding_box()
        page.mouse.click(box["x"] + 0.75 * box["width"], box["y"] + 0.8 * box["height"])
        assert page.inner_text("#cell") == "Cell 1 at (15.000, 2.000), green"


def test_the_page_never_replaces_an_input(cli, tmp_path):
    path = tmp_path / "a.cells"
    path.write_text(SCENARIO)
    assert cli("cells", "view", "--no-open", "-o", path, input=SCENARIO).returncode == 2
    assert path.read_text() == SCENARIO


@pytest.mark.parametrize(("count", "words"), [(250_000, "the file ends"), (250_001, "cells run")])
def test_more_cells_than_can_be_shown_are_refused_from_their_count(cli, tmp_path, count, words):
    path = tmp_path / "a.cells"
    path.write_text(f"800 600 {count}")
    assert words in cli("solve", path).stdout
    assert words in cli("cells", "view", "--no-open", path).stderr
