"""status, failures, retry, clean and doctor."""

import io
import json
import os

import numpy as np
import pytest
from PIL import Image

from arrowoutd import sidecars
from arrowoutd.result import Failure, Input, Outcome
from arrowoutd.vision.codec import encode_jpeg
from tests.daemon.harness import board, drop, names_in, result_of


def chat():
    png = io.BytesIO()
    Image.new("RGB", (400, 800), "white").save(png, "PNG")
    return png.getvalue()


@pytest.fixture
def daemon(start, folder):
    """It has met one good board, two bad ones, an empty file and a picture that is no puzzle."""
    inputs = {"good.board.yaml": board(), "<b>bad.board.yaml": b"game: [", "old.board.yaml": b"game: chess"}
    for name, data in (inputs | {"empty.png": b"", "chat.png": chat()}).items():
        drop(folder / name, data)
    return start(folder).says(": failed", 3).says(": solved").says(": ignored")


def listed(done):
    assert done.returncode == 0, done.stderr
    return sorted(json.loads(line)["path"].split("/")[-1] for line in done.stdout.splitlines())


def test_status_before_during_and_after(cli, request, folder):
    assert "not running" in cli("status").stdout
    daemon = request.getfixturevalue("daemon")
    text = cli("status").stdout
    assert all(
        part in text for part in ("is running", str(folder), f"process {daemon.pid}", "queue", "median")
    )
    daemon.process.kill()
    daemon.process.wait()
    report = json.loads(cli("status", "--json").stdout)
    assert report["running"] is False
    assert report["folders"][0]["counts"] == {"solved": 1, "partial": 0, "failed": 3, "ignored": 1}


def test_failures_are_grouped_and_filtered(daemon, folder, cli):
    table = cli("failures").stdout
    assert table.index("bad_board (2)") < table.index("empty_file (1)")
    assert "What to do" in table
    assert "chat.png" not in table
    os.utime(folder / "old.board.yaml.arrowout.json", (1e9, 1e9))
    assert listed(cli("failures", "--json", "--since", "2d")) == ["<b>bad.board.yaml", "empty.png"]
    assert len(listed(cli("failures", folder, "--json", "--ignored", "--since", "2001-01-01"))) == 4
    assert cli("failures", "--since", "lately").returncode == 2


def test_the_contact_sheet_shows_debug_images_but_nothing_of_ignored_pictures(
    daemon, folder, cli, tmp_path, browser
):
    daemon.stop()
    for name, code in (("doubt.png", "low_confidence"), ("receipt.png", "no_puzzle")):
        failure = Failure(code=code, message="0.5 < 0.9", advice="Zoom <in>.")
        result = Outcome.of_failure(Input.of(name, chat()), failure).result
        debug = encode_jpeg(np.zeros((200, 100, 3), np.uint8))
        sidecars.write(drop(folder / name, chat()), Outcome(result, debug=lambda debug=debug: debug))
    assert cli("failures", "--html", folder / "chat.png").returncode == 2
    assert cli("failures", "--ignored", "--html", tmp_path / "sheet.html").returncode == 0
    page = browser.new_page()
    page.goto((tmp_path / "sheet.html").as_uri())
    text = page.inner_text("body")
    assert page.eval_on_selector_all("img", "all => all.map(image => image.naturalWidth)") == [100]
    page.close()
    assert "<b>bad.board.yaml" in text
    assert "Zoom <in>." in text
    assert "chat.png" not in text
    assert "receipt.png" not in text


@pytest.mark.parametrize("running", [True, False])
def test_retry_uses_the_new_settings_on_failed_and_ignored_inputs_only(
    daemon, folder, cli, configure, running
):
    if not running:
        daemon.stop()
    configure(output={"report_ignored": True})
    good, bad = (folder / f"{name}.board.yaml.arrowout.json" for name in ("good", "old"))
    before = good.stat().st_mtime_ns, bad.stat().st_mtime_ns
    assert " 4 again" in cli("retry").stdout
    if running:
        daemon.says(": failed", 7).catch_up(folder)
        assert daemon.log.count(": failed") == 7
    assert result_of(folder / "chat.png").failure.code == "no_puzzle"
    assert (good.stat().st_mtime_ns == before[0], bad.stat().st_mtime_ns == before[1]) == (True, False)


def test_clean_removes_only_our_files_and_they_stay_gone(start, folder, cli):
    """The results come from `solve`, so no ledger has heard of them."""
    inputs = [drop(folder / name, board()) for name in ("a.board.yaml", "n" * 239 + ".board.yaml")]
    inputs.append(drop(folder / "bad.board.yaml", b"game: ["))
    gone = drop(folder / "gone.board.yaml", board())
    cli("solve", *inputs, gone)
    gone.unlink()
    (folder / "keepsake.jpg").write_bytes((folder / "a.board.yaml.arrowout.jpg").read_bytes())
    (folder / "mine.arrowout.json").write_text("{}")
    everything = names_in(folder)

    assert "Would remove 8 files" in cli("clean", folder, "--dry-run").stdout
    assert names_in(folder) == everything
    cli("clean", folder, "--orphans")
    assert names_in(folder) == [name for name in everything if not name.startswith("gone")]
    cli("clean", folder)
    start(folder).catch_up(folder)
    assert names_in(folder) == sorted([*(path.name for path in inputs), "keepsake.jpg", "mine.arrowout.json"])


def test_doctor_names_each_problem(folder, cli, configure):
    healthy = cli("doctor", folder)
    assert healthy.returncode == 0
    assert "No daemon" in healthy.stdout
    assert not names_in(folder)
    configure(hook={"on_result": ["no-such-program"]})
    sick = cli("doctor", folder / "missing")
    assert sick.returncode == 1
    assert "missing can't be read" in sick.stdout
    assert "no-such-program is missing" in sick.stdout
    configure(watch={"workers": -1})
    assert "watch.workers" in cli("doctor", folder).stdout


def test_a_state_folder_that_cannot_be_made_is_named_and_leaves_the_service_free_to_restart(
    folder, cli, private_home
):
    (private_home / "state").write_text("in the way")
    for command in ("watch", "status", "failures", "retry", "clean", "doctor"):
        done = cli(command, folder)
        assert done.returncode == 1
        assert str(private_home / "state") in (done.stdout if command == "doctor" else done.stderr)
        assert "Traceback" not in done.stderr
