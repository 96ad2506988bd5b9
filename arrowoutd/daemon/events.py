"""The operating system's hints about one folder, through watchdog."""

import os
from collections.abc import Callable
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer

from arrowoutd.daemon.scan import is_hidden, is_input_name

# Opening and reading raise events too, and we cause those ourselves.
_WANTED: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileAttribEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.FileClosedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.EventsLostEvent,
]


class Events(events.FileSystemEventHandler):
    """Calls back from watchdog's thread. Raises `OSError` when the system has no watches left."""

    def __init__(
        self,
        root: Path,
        changed: Callable[[str], object],
        gone: Callable[[str], object],
        unsure: Callable[[], object],
    ) -> None:
        self._root, self._changed, self._gone, self._unsure = str(root), changed, gone, unsure
        self._observer = Observer()
        self._observer.schedule(self, self._root, recursive=True, event_filter=_WANTED)
        self._observer.start()

    def dispatch(self, event: events.FileSystemEvent) -> None:
        source, target = os.fsdecode(event.src_path), os.fsdecode(event.dest_path)
        if isinstance(event, events.EventsLostEvent):
            self._unsure()
        elif event.is_directory:
            if self._is_visible(source) or self._is_visible(target):
                self._unsure()
        else:
            if self._is_input(source):
                left = isinstance(event, events.FileDeletedEvent | events.FileMovedEvent)
                (self._gone if left else self._changed)(source)
            if self._is_input(target):
                self._changed(target)

    def _is_input(self, path: str) -> bool:
        return is_input_name(path) and self._is_visible(path)

    def _is_visible(self, path: str) -> bool:
        return path.startswith(self._root) and not any(map(is_hidden, path[len(self._root) :].split("/")))

    def is_alive(self) -> bool:
        return self._observer.is_alive() and all(emitter.is_alive() for emitter in self._observer.emitters)

    def stop(self) -> None:
        self._observer.stop()
