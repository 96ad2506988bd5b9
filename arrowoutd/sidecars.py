"""The files beside an input: their names, writing them safely, and knowing them again."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from pydantic import ValidationError

from arrowoutd.inputs import is_our_picture
from arrowoutd.result import Failure, Outcome, Result

ANSWER = ".arrowout.jpg"
PAGE = ".arrowout.html"
DEBUG = ".arrowout-debug.jpg"
REPORT = ".arrowout-failure.txt"
RESULT = ".arrowout.json"
ENDINGS = (ANSWER, PAGE, DEBUG, REPORT, RESULT)
TEMPORARY = ".syncthing.arrowoutd-"
"""How a half-written file's name starts. Syncthing carries every other dot-file to the phone."""

_PAGE_MARK = b'<meta name="generator" content="arrowoutd">'
_REPORT_START = "arrowoutd has no answer for "
_NAME_BYTES = 255
_HASH_DIGITS = 12


def path_of(source: Path, ending: str) -> Path:
    """Where one of an input's files goes. A name that would be too long is cut and ends in a hash."""
    name = os.fsencode(source.name)
    limit = _NAME_BYTES
    with suppress(OSError):
        limit = min(limit, max(os.pathconf(source.parent, "PC_NAME_MAX"), 0) or limit)
    if len(name) + len(ending) <= limit:
        return source.with_name(source.name + ending)
    start = name[: limit - len(REPORT) - _HASH_DIGITS - 1].decode(errors="ignore")
    return source.with_name(f"{start}~{hashlib.sha256(name).hexdigest()[:_HASH_DIGITS]}{ending}")


def write(source: Path, outcome: Outcome) -> list[Path]:
    """Write an outcome's files beside its input, remove outdated ones, and return what was written.

    The answer goes first and the result last, so a result on disk vouches for the rest.
    """
    result = outcome.result
    if result.status == "ignored":
        earlier = read_result(source)
        # An answer to these very bytes stays true when a run looks for other games only.
        if not (earlier and earlier.answered and earlier.input.sha256 == result.input.sha256):
            for ending in ENDINGS:
                _remove(path_of(source, ending))
        return []
    original = source.stat()
    written = []
    for ending, data in _contents(source, outcome):
        path = path_of(source, ending)
        if data is None:
            _remove(path)
        else:
            write_atomically(path, data, like=original)
            written.append(path)
    return written


def _contents(source: Path, outcome: Outcome) -> Iterator[tuple[str, bytes | None]]:
    """Each file is drawn only once the one before it is on disk."""
    result = outcome.result
    yield ANSWER, outcome.answer() if outcome.answer else None
    page = outcome.page() if outcome.page else None
    yield PAGE, page.encode() if page else None
    yield DEBUG, outcome.debug() if outcome.debug else None
    debug = path_of(source, DEBUG) if outcome.debug else None
    yield REPORT, _report(result, result.failure, debug).encode(errors="replace") if result.failure else None
    yield RESULT, result.model_dump_json().encode() + b"\n"


def _report(result: Result, failure: Failure, debug: Path | None) -> str:
    paragraphs = [
        _REPORT_START + result.input.name,
        f"What went wrong\n{failure.message}",
        f"What to do\n{failure.advice}",
    ]
    if debug:
        paragraphs.append(f"What was seen\n{debug.name}")
    paragraphs.append(f"Game: {result.game or 'not known'}\nCode: {failure.code}")
    return "\n\n".join(paragraphs) + "\n"


def _remove(path: Path) -> None:
    if os.path.lexists(path):  # on a read-only mount, even removing nothing is an error
        path.unlink(missing_ok=True)


def write_atomically(path: Path, data: bytes, like: os.stat_result | None = None) -> None:
    """Replace a file, or a symlink in its place, in one step. It is private, or as readable as `like`."""
    with _temporary(path.parent) as file:
        file.write(data)
        file.flush()
        if like:
            _copy_access(file.fileno(), like)
        file.close()
        Path(file.name).replace(path)


def check_writable(folder: Path) -> None:
    """Raises the `OSError` that writing an answer there would."""
    with _temporary(folder) as file:
        file.write(bytes(4096))


@contextmanager
def _temporary(folder: Path) -> Iterator[IO[bytes]]:
    file = tempfile.NamedTemporaryFile(dir=folder, prefix=TEMPORARY, suffix=".tmp", delete=False)  # noqa: SIM115
    try:
        with file:
            yield file
    finally:
        Path(file.name).unlink(missing_ok=True)


def _copy_access(descriptor: int, original: os.stat_result) -> None:
    mode = 0o600 | original.st_mode & 0o066
    made = os.fstat(descriptor)
    if (made.st_uid, made.st_gid) != (original.st_uid, original.st_gid):
        try:
            os.fchown(descriptor, original.st_uid if os.geteuid() == 0 else -1, original.st_gid)
        except OSError:
            # Our group is not the input's, so it and everyone else get only what both had.
            common = mode & mode >> 3 & 0o006
            mode = 0o600 | common << 3 | common
    with suppress(OSError):  # FAT and some shares have no modes
        os.fchmod(descriptor, mode)


def read_result(source: Path) -> Result | None:
    """The result beside an input, if there is a sound one."""
    return _parse_result(_read(path_of(source, RESULT)))


def is_ours(name: str) -> bool:
    """Whether a name is that of one of our files, which is never an input."""
    return name.endswith(ENDINGS)


def holds_our_work(path: Path) -> bool:
    """Whether we wrote this file, judged by its content."""
    data = _read(path)
    return (
        is_our_picture(data)
        or _PAGE_MARK in data[:256]
        or data.startswith(_REPORT_START.encode())
        or _parse_result(data) is not None
    )


def _read(path: Path) -> bytes:
    with suppress(OSError):
        if path.is_file() and not path.is_symlink():
            return path.read_bytes()
    return b""


def _parse_result(data: bytes) -> Result | None:
    try:
        return Result.model_validate_json(data)
    except ValidationError:
        return None
