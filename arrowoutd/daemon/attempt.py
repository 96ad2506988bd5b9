"""One try at one input: read it, see whether it is done already, have it solved, and record the outcome."""

import asyncio
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from loguru import logger

from arrowoutd import sidecars
from arrowoutd.daemon import log
from arrowoutd.daemon.agenda import Later, Pending
from arrowoutd.daemon.hook import Hook
from arrowoutd.daemon.ledger import NO_HEIC, OWN, Entry, Ledger
from arrowoutd.daemon.messages import Done, Held, Task
from arrowoutd.daemon.pool import Pool, WorkerDied, WorkerTimedOut
from arrowoutd.daemon.scan import signature_of
from arrowoutd.daemon.state import real
from arrowoutd.daemon.threads import in_thread
from arrowoutd.inputs import is_our_picture, read_input
from arrowoutd.result import Failure, Input, Outcome, Refusal, Result
from arrowoutd.settings import Settings

LONGEST_BACK_OFF_S = 60.0
TURN_S = 10.0
"""How long a frame waits for the drops before it."""
_PNG_END = b"IEND\xaeB`\x82"


@dataclass
class Content:
    name: str
    signature: str
    data: bytes = b""
    refusal: Failure | None = None
    beside: Result | None = None

    def identify(self) -> Input:
        return Input.unread(self.name) if self.refusal else Input.of(self.name, self.data)


class Attempts:
    def __init__(
        self, settings: Settings, ledger: Ledger, pool: Pool, hook: Hook, on_done: Callable[[str, str], None]
    ) -> None:
        self.settings = settings
        self._ledger, self._pool, self._hook, self._on_done = ledger, pool, hook, on_done
        self._frames: dict[Path, tuple[float, Result]] = {}
        self._told_of_heic = False

    async def __call__(self, item: Pending, earlier: list[asyncio.Task[None]]) -> Later | None:
        try:
            return await self._attempt(item, earlier)
        except OSError as error:
            reason = f"can't be {'answered' if item.unwritable else 'read'}: {error.strerror or error}"
            if reason != item.reason:
                logger.warning("{}: {}; trying again later", item.path, reason)
        except Exception as error:  # one input must never stop the service
            reason = f"unexpected {error!r}"
            logger.exception("{}: {}", item.path, reason)
        finally:
            if item.vanished:
                item.vanished = False
                self._ledger.mark_missing([item.path])
        item.errors += 1
        return Later(min(2 ** min(item.errors - 1, 10), LONGEST_BACK_OFF_S), reason)

    async def _attempt(self, item: Pending, earlier: list[asyncio.Task[None]]) -> Later | None:
        entry = self._ledger.get(item.path)
        item.retry |= bool(entry and entry.retry)
        if entry and entry.signature == item.signature and not (item.live or item.retry):
            self._record(entry._replace(missing_since=None))
            return None
        item.reading_since = time.monotonic()
        try:
            content = await in_thread(_read, Path(item.path), item.unwritable)
        finally:
            item.reading_since = None
        if content is None:
            item.vanished = True
            return None
        if item.signature not in (None, content.signature):
            item.changed_at = time.monotonic()
        item.signature = content.signature
        unsettled_s = item.changed_at + self.settings.watch.settle_ms / 1000 - time.monotonic()
        if unsettled_s > 0 and not content.data.endswith(_PNG_END):
            # The backlog is in no hurry, and waiting here keeps its order.
            if item.live:
                return Later(unsettled_s)
            await asyncio.sleep(unsettled_s)
            return Later(0)
        if known := _known(item, content, entry):
            self._record(known)
            return None
        item.unwritable = True  # until the files are written, an error is about writing them
        reply = await self._solve(item, content, earlier)
        item.unwritable = False
        if reply is Held.INCOMPLETE:
            return Later(
                item.changed_at + self.settings.watch.grace_s - time.monotonic(), "incomplete so far"
            )
        if isinstance(reply, Held):
            return Later(0)
        self._finish(item, content, reply)
        return None

    async def _solve(self, item: Pending, content: Content, earlier: list[asyncio.Task[None]]) -> Done | Held:
        path, watch = Path(item.path), self.settings.watch
        if content.refusal:
            return await _report(path, content, content.refusal)
        task = Task(
            path,
            content.signature,
            self._settings_for(path),
            may_grow=not item.retry and time.monotonic() < item.changed_at + watch.grace_s,
            in_turn=all(attempt.done() for attempt in earlier),
            previous=self._previous(item),
        )
        reply = await self._ask(task, content, item.live)
        if reply is Held.OUT_OF_TURN:
            await asyncio.wait(earlier, timeout=TURN_S)
            reply = await self._ask(
                replace(task, in_turn=True, previous=self._previous(item)), content, item.live
            )
        return reply

    async def _ask(self, task: Task, content: Content, live: bool) -> Done | Held:
        try:
            with suppress(WorkerDied):  # the first death may be none of this input's doing
                return await self._pool.solve(task, content.data, live=live)
            return await self._pool.solve(task, content.data, live=live)
        except WorkerDied as death:
            failure = Failure(
                code="crashed",
                message=f"The process solving this input died twice ({death}).",
                advice="If memory was short, run `arrowoutd retry`. Otherwise please report it.",
            )
        except WorkerTimedOut:
            failure = Failure(
                code="timed_out",
                message=f"There was no answer within the limit of {task.settings.watch.timeout_s:g} s.",
                advice="Raise watch.timeout_s in the settings, then run `arrowoutd retry`.",
            )
        return await _report(task.path, content, failure)

    def _settings_for(self, path: Path) -> Settings:
        limits = {real(folder): games for folder, games in self.settings.watch.folder_games.items()}
        nearest = next((folder for folder in path.parents if folder in limits), None) if limits else None
        return self.settings.model_copy(update={"games": limits[nearest]}) if nearest else self.settings

    def _previous(self, item: Pending) -> Result | None:
        oldest = time.time() - self.settings.watch.follow_s
        self._frames = {folder: frame for folder, frame in self._frames.items() if frame[0] > oldest}
        frame = self._frames.get(Path(item.path).parent)
        return frame[1] if frame and item.live else None

    def _finish(self, item: Pending, content: Content, done: Done) -> None:
        result = done.result
        entry = Entry.of(item.path, content.signature, result, time.time())
        item.retry = False
        if entry.code == NO_HEIC:
            if not self._told_of_heic:
                logger.warning("HEIC files are skipped. {}", entry.advice)
            self._told_of_heic = True
            self._record(entry._replace(status="ignored"))
            return
        self._record(entry)
        if done.is_frame and item.live:
            self._frames[Path(item.path).parent] = time.time(), result
        log.outcome(item.path, result, done.traceback)
        if result.status != "ignored":
            self._hook.announce(item.path, result, live=item.live)

    def _record(self, entry: Entry) -> None:
        self._ledger.record(entry)
        self._on_done(entry.path, entry.signature)


def _read(path: Path, check_writable: bool) -> Content | None:
    """None for what is gone, and for a pipe, a device or a folder."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            return None
        if check_writable:  # far cheaper than solving again to find out
            sidecars.check_writable(path.parent)
        content = Content(path.name, signature_of(status), beside=sidecars.read_result(path))
        content.data = read_input(path)
    except FileNotFoundError, NotADirectoryError:
        return None
    except Refusal as refusal:
        content.refusal = refusal.failure
    return content


def _known(item: Pending, content: Content, entry: Entry | None) -> Entry | None:
    """The entry for an input that needs no solving."""
    if is_our_picture(content.data):
        return Entry(item.path, content.signature, "", OWN, None, None, "", "", None, time.time())
    if item.retry or not (entry or content.beside):
        return None
    sha256 = content.identify().sha256
    if content.beside:
        if content.beside.input.sha256 != sha256:
            return None
        finished = entry.finished if entry and entry.sha256 == sha256 else time.time()
        return Entry.of(item.path, content.signature, content.beside, finished)
    if entry is None or entry.sha256 != sha256:
        return None
    # An answer that was deleted stays deleted, unless the input went too and this is a new copy of it.
    if entry.missing_since and entry.signature != content.signature and entry.status != "ignored":
        return None
    return entry._replace(signature=content.signature, missing_since=None)


async def _report(path: Path, content: Content, failure: Failure) -> Done:
    outcome = Outcome.of_failure(content.identify(), failure)
    await in_thread(sidecars.write, path, outcome)
    return Done(outcome.result)
