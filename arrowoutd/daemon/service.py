"""The systemd user unit and the launchd agent: their text, their place, and the commands that load them."""

import os
import plistlib
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

LABEL = "arrowoutd"
NO_NETWORK = "RestrictAddressFamilies=AF_UNIX"
_PASSED_ON = ("XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR")
"""So that the service and the commands use the same settings, ledger and compiled code."""

_UNIT = """\
[Unit]
Description=arrowoutd: answers puzzle screenshots
StartLimitIntervalSec=0

[Service]
Type=notify
ExecStart={command}
ExecReload=/bin/sh -c 'kill -HUP "$$MAINPID"'
{environment}\
Restart=on-failure
RestartSec=5
# Bad settings, or a folder that another daemon has: starting again would not help.
RestartPreventExitStatus=2
WatchdogSec=60
KillMode=mixed
TimeoutStopSec=20
# A worker that runs out of memory costs one input, not the service.
OOMPolicy=continue
SyslogIdentifier=arrowoutd

# There is no private view of the file system, in which a replaced or remounted folder would not show,
# and no MemoryDenyWriteExecute, because the solvers are compiled at run time.
NoNewPrivileges=yes
LockPersonality=yes
RestrictNamespaces=yes
RestrictRealtime=yes
RestrictSUIDSGID=yes
SystemCallArchitectures=native
SystemCallFilter=@system-service
SystemCallErrorNumber=EPERM
UMask=0077
{network}

[Install]
WantedBy=default.target
"""


@dataclass(frozen=True)
class Launch:
    """How the daemon is started."""

    command: list[str]
    environment: dict[str, str]
    has_hook: bool = False

    @classmethod
    def from_here(cls, folders: list[Path], config: Path | None, *, has_hook: bool) -> Launch:
        # -P, because the service starts in the home folder, which may hold a checkout named arrowoutd.
        command = [sys.executable, "-P", "-m", "arrowoutd", "watch"]
        command += [str(folder.absolute()) for folder in folders]
        command += ["--config", str(config.absolute())] if config else []
        names = (*_PASSED_ON, "PATH") if has_hook else _PASSED_ON
        return cls(command, {name: os.environ[name] for name in names if name in os.environ}, has_hook)


def unit(launch: Launch) -> str:
    program, *arguments = launch.command
    words = [_quoted(program), *(_quoted(argument.replace("$", "$$")) for argument in arguments)]
    return _unit(" ".join(words), launch)


def example_unit() -> str:
    """The unit in systemd/, for an install in ~/.local/bin with the folders in the settings."""
    return _unit("%h/.local/bin/arrowoutd watch", Launch([], {}))


def _unit(command: str, launch: Launch) -> str:
    variables = (_quoted(f"{name}={value}") for name, value in launch.environment.items())
    return _UNIT.format(
        command=command,
        environment="".join(f"Environment={variable}\n" for variable in variables),
        network="# The network is allowed, for hook.on_result." if launch.has_hook else NO_NETWORK,
    )


def _quoted(word: str) -> str:
    """As systemd.syntax(7) has it, with % kept from being a specifier."""
    escaped = word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%")
    plain = (c if c.isprintable() else "".join(f"\\x{byte:02x}" for byte in os.fsencode(c)) for c in escaped)
    return f'"{"".join(plain)}"'


def plist(launch: Launch) -> str:
    agent = {
        "Label": LABEL,
        "ProgramArguments": launch.command,
        "EnvironmentVariables": launch.environment,
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "ProcessType": "Interactive",  # anything else is throttled
        "MaterializeDatalessFiles": True,  # lets a read fetch a cloud placeholder
        "Umask": 0o077,
        "StandardErrorPath": str(Path.home() / "Library/Logs/arrowoutd.stderr.log"),
    }
    return plistlib.dumps(agent).decode()


@dataclass(frozen=True)
class Manager:
    path: Path
    render: Callable[[Launch], str]
    start: list[list[str]]
    stop: list[str]
    note: str


def manager(kind: str | None = None) -> Manager:
    """systemd or launchd; by default the one that this system has."""
    if kind == "launchd" or (kind is None and sys.platform == "darwin"):
        path, domain = Path.home() / f"Library/LaunchAgents/{LABEL}.plist", f"gui/{os.getuid()}"
        return Manager(
            path,
            plist,
            start=[["launchctl", "bootstrap", domain, str(path)]],
            stop=["launchctl", "bootout", f"{domain}/{LABEL}"],
            note="macOS may deny it a folder that Terminal can read; `arrowoutd status` would say so.",
        )
    systemctl = ["systemctl", "--user"]
    return Manager(
        Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / f"systemd/user/{LABEL}.service",
        unit,
        start=[[*systemctl, "daemon-reload"], [*systemctl, "enable", "--now", LABEL]],
        stop=[*systemctl, "disable", "--now", LABEL],
        note="To keep it running while you are logged out: loginctl enable-linger",
    )
