"""The service files, and what the daemon tells its manager. No real manager is ever called."""

import os
import plistlib
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

from arrowoutd.daemon import service
from tests.daemon.harness import PATIENCE_S, board, drop, result_of, until

AWKWARD = 'my "shots" 100% $HOME \\ ; 截图\n&<'
needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")


def analyze(tmp_path, text, *arguments):
    unit = tmp_path / "arrowoutd.service"
    unit.write_text(text)
    env = os.environ | {"XDG_RUNTIME_DIR": str(tmp_path), "SYSTEMD_LOG_LEVEL": "debug"}
    done = subprocess.run(
        ["systemd-analyze", "--user", *arguments, unit], capture_output=True, text=True, env=env
    )
    assert done.returncode == 0, done.stdout + done.stderr[-2000:]
    return done.stdout


def test_the_unit_in_the_repository_comes_from_the_same_source():
    assert (Path(__file__).parents[2] / "systemd/arrowoutd.service").read_text() == service.example_unit()


@needs_systemd
def test_systemd_accepts_the_unit_and_reads_an_awkward_folder_back(cli, tmp_path):
    text = cli("service", "print", "--kind", "systemd", AWKWARD, cwd=tmp_path).stdout
    dump = analyze(tmp_path, text, "verify", "--recursive-errors=no", "--man=no")
    # The dump quotes as a shell would; $$ becomes $ only when the service starts.
    assert f'watch "{tmp_path}/my \\"shots\\" 100% \\$\\$HOME \\\\ ; 截图\\n&<"' in dump
    assert f"Command Line: {sys.executable} " in dump
    analyze(tmp_path, text, "security", "--offline=true", "--threshold=65")


def test_only_a_hook_opens_the_network(cli, folder, configure):
    assert service.NO_NETWORK in cli("service", "print", "--kind", "systemd", folder).stdout
    configure(hook={"on_result": ["notify-send"]})
    assert "RestrictAddressFamilies" not in cli("service", "print", "--kind", "systemd", folder).stdout


def test_the_agent_s_own_command_starts_a_working_daemon(cli, tmp_path, configure):
    folder = tmp_path / AWKWARD
    folder.mkdir()
    agent = plistlib.loads(
        cli("service", "print", "--kind", "launchd", AWKWARD, cwd=tmp_path).stdout.encode()
    )
    assert (agent["ProcessType"], agent["RunAtLoad"]) == ("Interactive", True)
    assert agent["ProgramArguments"][-2:] == ["--config", os.environ["ARROWOUTD_CONFIG"]]
    env = agent["EnvironmentVariables"] | {"HOME": os.environ["HOME"]}
    with subprocess.Popen(agent["ProgramArguments"], env=env, cwd="/") as process:
        try:
            assert result_of(drop(folder / "a.board.yaml", board())).status == "solved"
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("kind", "program", "verbs"),
    [("systemd", "systemctl", ("enable", "disable")), ("launchd", "launchctl", ("bootstrap", "bootout"))],
)
def test_install_and_uninstall(cli, folder, tmp_path, configure, kind, program, verbs):
    env = os.environ | {"PATH": str(tmp_path)}
    path, calls = service.manager(kind).path, tmp_path / "calls"
    without = cli("service", "install", "--kind", kind, folder, env=env)
    assert without.returncode == 1
    assert f"To start it: {program}" in without.stdout
    (tmp_path / program).write_text(f'#!/bin/sh\necho "$@" >> "{calls}"\n')
    (tmp_path / program).chmod(0o755)
    assert cli("service", "install", "--kind", kind, folder, env=env).returncode == 0
    assert str(folder) in path.read_text()
    assert verbs[0] in calls.read_text().splitlines()[-1]
    assert cli("service", "uninstall", "--kind", kind, env=env).returncode == 0
    assert verbs[1] in calls.read_text().splitlines()[-1]
    assert not path.exists()


def test_the_manager_hears_of_start_life_reload_and_stop(start, folder, configure):
    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as short, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(f"{short}/notify")
        manager.settimeout(PATIENCE_S)
        daemon = start(folder, env={"NOTIFY_SOCKET": f"{short}/notify", "WATCHDOG_USEC": "400000"})
        assert [manager.recv(100) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]

        # Settings that are a pipe with no writer hold the main loop itself.
        settings = configure()
        text = settings.read_text()
        settings.unlink()
        os.mkfifo(settings)
        daemon.process.send_signal(signal.SIGHUP)
        until(lambda: manager.recv(100) == b"RELOADING=1")
        manager.settimeout(1)
        with suppress(TimeoutError):
            pytest.fail(f"a stuck loop sent {manager.recv(100)}")
        manager.settimeout(PATIENCE_S)
        settings.write_text(text)
        assert [manager.recv(100) for _ in range(2)] == [b"READY=1", b"WATCHDOG=1"]

        daemon.process.terminate()
        until(lambda: manager.recv(100) == b"STOPPING=1")


def test_the_journal_gets_priorities_in_place_of_times(start, folder, tmp_path):
    log = tmp_path / "daemon-0.log"
    log.touch()
    daemon = start(folder, env={"JOURNAL_STREAM": f"{log.stat().st_dev}:{log.stat().st_ino}"})
    assert f"<6>Watching {folder}" in daemon.log.splitlines()
