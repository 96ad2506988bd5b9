"""The ordinary life of a daemon."""

import io
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from arrowoutd import sidecars
from arrowoutd.daemon.log import log_file
from tests.daemon.harness import board, drop, names_in, process_table, result_of, sample, until


def test_a_dropped_screenshot_is_answered_beside_it(start, folder):
    daemon = start(folder)
    shot = drop(folder / "IMG_1.PNG", sample())
    result = result_of(shot)
    assert (result.status, result.game) == ("solved", "arrows")
    daemon.says("IMG_1.PNG: solved arrows").catch_up(folder)
    written = {name.removeprefix(shot.name) for name in names_in(folder)} - {sidecars.PAGE}
    assert written == {"", sidecars.ANSWER, sidecars.DEBUG, sidecars.RESULT}
    assert shot.read_bytes() == sample()
    assert daemon.log.count("IMG_1.PNG") == log_file().read_text().count("IMG_1.PNG") == 1


def test_the_demo_needs_no_settings_and_no_folder(start, tmp_path, monkeypatch):
    monkeypatch.delenv("ARROWOUTD_CONFIG")
    for _ in range(2):
        with start("--demo", cwd=tmp_path, wait="sample.png: solved"):
            assert result_of(tmp_path / "demo/sample.png").game == "arrows"
        shutil.rmtree(tmp_path / "demo")


def test_old_files_new_subfolders_and_moved_in_trees_are_answered(start, folder, tmp_path):
    old = drop(folder / "old.board.yaml", board())
    start(folder)
    (folder / "a/b").mkdir(parents=True)
    deep = drop(folder / "a/b/deep.BOARD.JSON", board())
    (tmp_path / "album").mkdir()
    drop(tmp_path / "album/moved.board.yaml", board())
    (tmp_path / "album").rename(folder / "album")
    for path in (old, deep, folder / "album/moved.board.yaml"):
        assert result_of(path).status == "solved"


def test_awkward_names_are_answered_and_logged_as_text(start, folder):
    daemon = start(folder)
    stems = ["a b", "{x} <red>", "截图", "9.41\u202fAM", "-rf", "line\nbreak", "n" * 239, "图" * 79]
    stems += [os.fsdecode(b"latin\xe9")] * (sys.platform == "linux")
    for path in [drop(folder / f"{stem}.board.yaml", board()) for stem in stems]:
        assert result_of(path).status == "solved"
        assert sidecars.path_of(path, sidecars.ANSWER).exists()
    daemon.says(": solved", len(stems))
    assert "{x} <red>" in daemon.log
    assert "line\\nbreak" in daemon.log
    assert "Traceback" not in daemon.log


def test_what_is_not_an_input_is_left_alone(start, folder, tmp_path):
    """Both when it is there at the start and when it arrives later."""
    source = drop(folder / "source.board.yaml", board())
    with start(folder):
        result_of(source)
    answer = sidecars.path_of(source, sidecars.ANSWER).read_bytes()
    chat = io.BytesIO()
    Image.new("RGB", (400, 800), "white").save(chat, "PNG")
    (tmp_path / "outside").mkdir()
    drop(tmp_path / "outside/a.board.yaml", board())

    def litter(place):
        for name in (".hidden.board.yaml", ".stversions/a.board.yaml", "@eaDir/a.board.yaml", "a.txt"):
            (place / name).parent.mkdir(parents=True, exist_ok=True)
            (place / name).write_bytes(board())
        (place / "a.png.arrowout.sync-conflict-20270102-101500-ABCDEFG.jpg").write_bytes(answer)
        (place / "renamed.png").write_bytes(answer)
        (place / "chat.png").write_bytes(chat.getvalue())
        (place / "folder.png").mkdir()
        os.mkfifo(place / "pipe.png")
        (place / "device.png").symlink_to("/dev/null")
        (place / "dangling.png").symlink_to("nothing")
        (place / "linked").symlink_to(tmp_path / "outside")
        return set(place.rglob("*"))

    before = litter(folder / "before")
    daemon = start(folder)
    after = litter(folder / "after")
    daemon.says("chat.png: ignored", 2).catch_up(folder)
    assert set((folder / "before").rglob("*")) == before
    assert set((folder / "after").rglob("*")) == after
    assert names_in(tmp_path / "outside") == ["a.board.yaml"]
    assert "WARNING" not in daemon.log


def test_a_photo_s_exif_reaches_no_output(start, folder):
    exif, photo = Image.Exif(), io.BytesIO()
    exif[0x010F] = "Private Camera Co"
    Image.open(io.BytesIO(sample())).convert("RGB").save(photo, "JPEG", quality=95, exif=exif)
    start(folder)
    result_of(drop(folder / "photo.jpg", photo.getvalue()), "solved")
    outputs = [path.read_bytes() for path in folder.glob("photo.jpg.*")]
    assert len(outputs) >= 3
    assert not any(b"Private Camera" in data or b"Exif\0\0" in data for data in outputs)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_it_cleanly(start, folder, number):
    daemon = start(folder, wait="Ready")
    workers = daemon.workers()
    assert workers
    assert daemon.stop(number) == 0
    assert daemon.log.endswith("Stopped\n")
    assert not process_table().keys() & workers


def test_a_second_daemon_on_the_same_files_is_refused(start, folder, tmp_path, cli):
    first = start(folder)
    (tmp_path / "alias").symlink_to(folder)
    for same in (folder, tmp_path / "alias", folder / "inner", tmp_path):
        second = cli("watch", same)
        assert second.returncode == 2
        assert f"already watched by arrowoutd (process {first.pid})" in second.stderr
    start(tmp_path / "other", wait="Waiting for it")


def test_without_a_folder_it_says_how_to_name_one(cli):
    done = cli("watch")
    assert done.returncode == 2
    assert "watch.folders" in done.stderr


def test_a_reload_takes_good_settings_and_keeps_the_old_over_bad_ones(start, folder, tmp_path, configure):
    configure(watch={"folders": [str(folder)]})
    daemon = start()
    configure(watch={"folderz": []})
    daemon.process.send_signal(signal.SIGHUP)
    daemon.says("Keeping the old settings").says("folderz")
    result_of(drop(folder / "a.board.yaml", board()), "solved")
    other = tmp_path / "other"
    other.mkdir()
    configure(watch={"folders": [str(other)]}, log={"json_lines": True})
    daemon.process.send_signal(signal.SIGHUP)
    daemon.says(f"Watching {other}")
    drop(folder / "unwatched.board.yaml", board())
    drop(other / "b.board.yaml", board())
    line = json.loads(daemon.says("b.board.yaml: solved").log.splitlines()[-1])
    assert (line["level"], line["status"], Path(line["input"]).name) == ("info", "solved", "b.board.yaml")
    assert not list(folder.glob("unwatched*.json"))


def test_the_log_file_is_rotated(start, folder, configure):
    configure(log={"file_mb": 0.001, "files_kept": 2})
    for number in range(40):
        drop(folder / f"{number}.board.yaml", board())
    start(folder).says(": solved", 40).stop()
    assert len(names_in(log_file().parent)) == 3


def test_a_drop_goes_before_the_backlog_which_runs_newest_first(start, folder, tmp_path):
    for age in range(300):
        path = drop(folder / f"old{age}.board.yaml", board(note="gate" * (age >= 5)))
        os.utime(path, (1e9 - age, 1e9 - age))
    daemon = start(folder, env={"GATE": str(tmp_path / "gate")}, wait="at the gate")
    drop(folder / "new.board.yaml", board())
    until(lambda: daemon.state.queued + daemon.log.count(": solved") == 301)
    (tmp_path / "gate").touch()
    daemon.says(": solved", 301)
    order = [line.split("/")[-1].split(".")[0] for line in daemon.log.splitlines() if ": solved" in line]
    assert order.index("new") < 15
    ages = [int(name[3:]) for name in order if name != "new"]
    # Neighbours are read side by side, and may swap.
    assert max(ages[:50]) < 100 < min(ages[-100:])


def test_a_backlog_brings_more_workers_and_they_go_after_it(start, folder, configure):
    configure(watch={"workers": 2})
    daemon = start(folder, wait="Ready")
    for number in range(4):
        drop(folder / f"{number}.board.yaml", board(note="slow"))
    until(lambda: len(daemon.workers()) >= 2, step_s=0.2)
    daemon.says(": solved", 4)
    until(lambda: len(daemon.workers()) == 1, step_s=0.5)


def test_a_folder_can_be_limited_to_some_games(start, folder, configure):
    configure(games=["mines"], watch={"folder_games": {str(folder / "arrows"): ["arrows"]}})
    (folder / "arrows/2027").mkdir(parents=True)
    drop(folder / "outside.png", sample())
    drop(folder / "arrows/2027/inside.png", sample())
    start(folder).says("inside.png: solved arrows").says("outside.png: ignored")
    assert names_in(folder) == ["arrows", "outside.png"]


def test_heic_without_the_extra_is_mentioned_once_and_answered_when_it_is_installed(start, folder, cli):
    pillow_heif = pytest.importorskip("pillow_heif")
    picture = Image.open(io.BytesIO(sample())).convert("RGB")
    pillow_heif.from_pillow(picture).save(folder / "a.heic", quality=90, enc_params={"preset": "ultrafast"})
    drop(folder / "b.HEIC", (folder / "a.heic").read_bytes())
    with start(folder, staged="no-heic") as daemon:
        daemon.says("pillow-heif").catch_up(folder)
    assert daemon.log.count("pillow-heif") == 1
    assert names_in(folder) == ["a.heic", "b.HEIC"]
    staging = {"PYTHONPATH": str(Path(__file__).parent / "staged"), "STAGED": "no-heic"}
    assert "HEIC files are skipped (2 found)" in cli("doctor", env=os.environ | staging).stdout
    start(folder)
    assert result_of(folder / "a.heic").status == "solved"


@pytest.mark.parametrize(
    ("module", "slow"),
    [
        ("arrowoutd.daemon.supervisor", {"cv2", "numpy", "numba"}),
        ("arrowoutd.cli, arrowoutd.daemon.ledger", {"pydantic", "loguru", "watchdog", "asyncio"}),
    ],
)
def test_the_supervisor_and_status_import_nothing_they_can_do_without(module, slow):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not slow & set(loaded.stdout.split())
