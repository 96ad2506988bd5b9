"""Looking back over a folder, with or without a daemon on it."""

import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from arrowoutd import sidecars
from arrowoutd.daemon.ledger import Entry, Ledger
from arrowoutd.daemon.scan import ABANDONED_S, abandoned, scan


def outcomes(root: Path, ledger: Ledger) -> list[Entry]:
    """Each input's outcome, newest first. A result on disk, which may be `solve`'s, outranks the ledger."""
    entries = []
    for path in scan(root).inputs:
        entry = ledger.get(path)
        if beside := sidecars.read_result(Path(path)):
            same = entry and entry.sha256 == beside.input.sha256
            with suppress(OSError):
                written = sidecars.path_of(Path(path), sidecars.RESULT).stat().st_mtime
                entry = Entry.of(path, entry.signature if entry and same else "", beside, written)
        if entry:
            entries.append(entry)
    return sorted(entries, key=lambda entry: -entry.finished)


def by_cause(entries: list[Entry]) -> dict[str, list[Entry]]:
    """The commonest cause first."""
    groups = defaultdict(list)
    for entry in entries:
        groups[entry.code or entry.status].append(entry)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def own_files(root: Path, *, orphans_only: bool) -> list[Path]:
    """The files that we wrote. One that the user renamed is theirs; a sync client's conflict copy is ours."""
    found = scan(root)
    named = [Path(path) for path in sorted(found.named_like_ours)]
    if orphans_only:
        # `solve` also answers files that the daemon does not watch, so names are tried backwards too.
        sources = [*map(Path, found.inputs), *filter(Path.exists, map(_named_source, named))]
        wanted = {sidecars.path_of(source, ending) for source in set(sources) for ending in sidecars.ENDINGS}
        named = [path for path in named if path not in wanted]
    leftovers = abandoned(found.temporaries, before=time.time() - ABANDONED_S)
    return [path for path in named if sidecars.holds_our_work(path)] + leftovers


def _named_source(sidecar: Path) -> Path:
    return sidecar.with_name(sidecar.name.rpartition(".arrowout")[0])
