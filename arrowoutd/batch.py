"""Solves a list of files once, so that no input's trouble costs another its answer."""

import multiprocessing
import os
import traceback
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arrowoutd import sidecars
from arrowoutd.inputs import kind_of, read_input
from arrowoutd.result import Failure, Input, Outcome, Refusal, Result
from arrowoutd.settings import Settings

# A worker takes as long to start as about this many pictures take to solve.
_FILES_PER_WORKER = 8


@dataclass(frozen=True)
class Request:
    settings: Settings
    write: bool = True
    game: str | None = None
    previous: Result | None = None


@dataclass(frozen=True)
class Report:
    path: Path
    result: Result
    written: Sequence[Path] = ()
    write_error: str | None = None


def solve_files(paths: Sequence[Path], request: Request, jobs: int | None = None) -> Iterator[Report]:
    """A report for each file, in order. After a previous result, the files are the frames that follow it."""
    if len(paths) > 1 and request.previous is None:
        yield from _in_workers(paths, request, jobs)
        return
    for path in paths:
        report = _solve(path, request)
        yield report
        if report.result.answered:
            request = replace(request, previous=report.result)


def _in_workers(paths: Sequence[Path], request: Request, jobs: int | None) -> Iterator[Report]:
    from pebble import ProcessExpired, ProcessPool

    workers = jobs or min(os.process_cpu_count() or 1, 1 + len(paths) // _FILES_PER_WORKER)
    pool = ProcessPool(min(workers, len(paths)), context=multiprocessing.get_context("spawn"))
    try:
        futures = deque(pool.schedule(_solve, [path, request]) for path in paths)
        for path in paths:
            try:
                yield futures.popleft().result()
            except ProcessExpired as death:
                message = f"The process solving this input died (status {death.exitcode})."
                advice = "If memory was short, try `--jobs 1`. Otherwise please report it with the input."
                crash = Failure(code="crashed", message=message, advice=advice)
                yield _deliver(path, Outcome.of_failure(Input.unread(path.name), crash), request)
    finally:
        pool.stop()  # type: ignore[no-untyped-call]
        pool.join()


def _solve(path: Path, request: Request) -> Report:
    from arrowoutd.pipeline import process  # not at the top: a parent of workers needs no OpenCV

    unread = Input.unread(path.name)
    if sidecars.is_ours(path.name):
        return Report(path, Result(input=unread, status="ignored", summary="written by arrowoutd"))
    try:
        data = read_input(path)
    except OSError as error:
        advice = "Check the file's name and permissions."
        failure = Failure(code="unreadable", message=f"{error.strerror}.", advice=advice)
        return Report(path, Outcome.of_failure(unread, failure).result)
    except Refusal as refusal:
        return _deliver(path, Outcome.of_failure(unread, refusal.failure), request)
    try:
        outcome = process(path.name, data, request.settings, request.previous, request.game)
        return _deliver(path, outcome, request)
    except Exception as error:
        traceback.print_exc()
        return _deliver(path, Outcome.of_failure(Input.of(path.name, data), Failure.of_fault(error)), request)


def _deliver(path: Path, outcome: Outcome, request: Request) -> Report:
    result = outcome.result
    try:
        wanted = request.write and _gets_files(path, result)
        return Report(path, result, sidecars.write(path, outcome) if wanted else ())
    except OSError as error:
        return Report(path, result, write_error=error.strerror or str(error))


def _gets_files(path: Path, result: Result) -> bool:
    if result.failure and result.failure.code == "heic_unsupported":
        return False  # a result beside it would stand even after the extra is installed
    if kind_of(path.name):
        return True
    # Nothing goes beside /dev/stdin, or beside the other files that `solve *` sweeps up.
    return result.game is not None and path.is_file() and path.parent != Path("/dev")
