"""Whatever happens to the folder, watching resumes by itself."""

import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from tests.daemon.harness import board, drop, names_in, result_of, until

OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"]


def answered(folder, name="a.board.yaml"):
    return result_of(drop(folder / name, board())).status == "solved"


def test_missing_at_the_start_then_deleted_then_replaced(start, tmp_path):
    folder = tmp_path / "later"
    daemon = start(folder, wait="Waiting for it")
    until(lambda: daemon.state.problems)
    folder.mkdir()
    assert answered(folder)
    daemon.says(": solved")
    shutil.rmtree(folder)
    folder.mkdir()
    assert answered(folder)
    folder.rename(tmp_path / "old")
    folder.mkdir()
    assert answered(folder, "b.board.yaml")
    until(lambda: not daemon.state.problems)


def test_a_symlinked_folder_is_followed_wherever_it_points(start, folder, tmp_path):
    link, other = tmp_path / "link", tmp_path / "other"
    link.symlink_to(folder)
    start(link)
    assert answered(folder)
    other.mkdir()
    link.unlink()
    link.symlink_to(other)
    assert answered(other)


def test_a_mount_that_gives_no_events_is_scanned(start, folder):
    (folder / "sub").mkdir()
    start(folder, staged="no-events", wait="Ready")
    assert answered(folder / "sub")
    path = folder / "sub/a.board.yaml"
    path.write_bytes(b"game: [")
    assert result_of(path, "failed")


def test_a_drop_whose_event_was_lost_is_found(start, folder):
    queue_limit = Path("/proc/sys/fs/inotify/max_queued_events")
    if not queue_limit.exists() or int(queue_limit.read_text()) > 100_000:
        pytest.skip("there is no small event queue to overflow")
    daemon = start(folder, wait="Ready")
    daemon.process.send_signal(signal.SIGSTOP)
    for number in range(int(queue_limit.read_text()) + 100):
        (folder / f"noise{number % 2}").touch()
    (folder / "sub").mkdir()
    path = drop(folder / "sub/a.board.yaml", board())
    daemon.process.send_signal(signal.SIGCONT)
    assert result_of(path).status == "solved"
    assert answered(folder / "sub", "b.board.yaml")


def test_an_unreadable_subfolder_is_shown_and_spoils_nothing(start, folder, unprivileged):
    locked = folder / "locked"
    locked.mkdir()
    inside = drop(locked / "a.board.yaml", board())
    locked.chmod(0)
    daemon = start(folder, prefix=unprivileged)
    assert answered(folder)
    until(lambda: any("locked can't be read" in problem for problem in daemon.state.problems))
    locked.chmod(0o755)
    assert result_of(inside).status == "solved"


def test_a_disk_that_is_mounted_over_the_folder_fills_up_and_is_unmounted(start, folder):
    if not shutil.which("unshare") or subprocess.run([*OWN_MOUNTS, "true"], capture_output=True).returncode:
        pytest.skip("this system allows no private mounts")
    daemon = start(folder, prefix=OWN_MOUNTS)
    inside = ["nsenter", "--user", "--mount", "--preserve-credentials", f"--target={daemon.pid}"]
    subprocess.run([*inside, "mount", "-t", "tmpfs", "-o", "size=256k", "tmpfs", folder], check=True)
    mounted = Path(f"/proc/{daemon.pid}/root{folder}")
    daemon.says("Watching", 2)
    (mounted / "filler").write_bytes(bytes(252 * 1024))
    path = drop(mounted / "a.board.yaml", board())
    daemon.waits_for(folder / path.name, "No space left")
    (mounted / "filler").unlink()
    assert result_of(path).status == "solved"
    daemon.says(": solved")
    assert not any(name.startswith(".") for name in names_in(mounted))
    subprocess.run([*inside, "umount", "--lazy", folder], check=True)
    assert answered(folder, "b.board.yaml")
