"""A worker process: solves what it is sent and writes the files. Only here is native code loaded."""

import gc
import os
import signal
import sys
import traceback
from multiprocessing.connection import Connection

from arrowoutd import games, pipeline, sidecars
from arrowoutd.daemon.ledger import NO_HEIC
from arrowoutd.daemon.memory import give_back_memory
from arrowoutd.daemon.messages import Done, Held, Task
from arrowoutd.daemon.scan import signature_of
from arrowoutd.games.precompile import end_with_parent
from arrowoutd.inputs import read_input
from arrowoutd.result import Failure, Input, Outcome, Refusal
from arrowoutd.settings import Settings

REST_S = 3.0
_MAY_BE_INCOMPLETE = ("empty_file", "incomplete_file", "not_a_picture", "short_file")


def serve(connection: Connection) -> None:
    _warm_up(connection.recv())
    gc.freeze()  # or a full collection would walk all of numba in the middle of an answer
    connection.send(None)
    while True:
        if not connection.poll(REST_S):
            give_back_memory()
        task, data = connection.recv(), connection.recv_bytes()
        try:
            connection.send(_answer_or_report(task, data))
        except OSError as error:
            connection.send(error)
        del task, data


def _warm_up(settings: Settings) -> None:
    for name in settings.games:
        try:
            pipeline.warm_up(settings.model_copy(update={"games": (name,)}))
        except Exception:  # one broken game must not take the others with it
            traceback.print_exc()


def _answer_or_report(task: Task, data: bytes) -> Done | Held:
    try:
        return _answer(task, data)
    except OSError:
        raise
    except Exception as error:
        outcome = Outcome.of_failure(Input.of(task.path.name, data), Failure.of_fault(error))
        sidecars.write(task.path, outcome)
        return Done(outcome.result, traceback=traceback.format_exc())


def _answer(task: Task, data: bytes) -> Done | Held:
    outcome = pipeline.process(task.path.name, data, task.settings, task.previous)
    result = outcome.result
    code = result.failure.code if result.failure else None
    is_frame = bool(result.answered and result.game and games.load(result.game).follow)
    if task.may_grow and _may_be_incomplete(code, data):
        return Held.INCOMPLETE
    if is_frame and not task.in_turn:
        return Held.OUT_OF_TURN
    if _has_changed(task, data):
        return Held.CHANGED
    if code != NO_HEIC:
        sidecars.write(task.path, outcome)
    return Done(result, is_frame)


def _may_be_incomplete(code: str | None, data: bytes) -> bool:
    if code == "bad_board":  # a mere typing mistake is reported at once
        return data.count(b"{") + data.count(b"[") > data.count(b"}") + data.count(b"]")
    return code in _MAY_BE_INCOMPLETE


def _has_changed(task: Task, data: bytes) -> bool:
    try:
        return signature_of(task.path.stat()) != task.signature and read_input(task.path) != data
    except Refusal, FileNotFoundError:
        return True


if __name__ == "__main__":
    # Signals sent to the whole service are the supervisor's to act on.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    end_with_parent()
    try:
        serve(Connection(int(sys.argv[1])))
    except EOFError, ConnectionError:
        os._exit(0)
