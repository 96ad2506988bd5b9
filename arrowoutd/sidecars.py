"""The files beside an input."""

from pathlib import Path

from arrowoutd.result import Outcome


def write(source: Path, outcome: Outcome) -> list[Path]:
    """Write an outcome's files beside its input, the answer first, and return their paths."""
    if outcome.result.status == "ignored":
        return []
    page = outcome.page() if outcome.page else None
    contents = {
        ".arrowout.jpg": outcome.answer() if outcome.answer else None,
        ".arrowout.html": page.encode() if page else None,
        ".arrowout-debug.jpg": outcome.debug() if outcome.debug else None,
        ".arrowout.json": outcome.result.model_dump_json().encode(),
    }
    files = {source.with_name(source.name + ending): data for ending, data in contents.items() if data}
    for path, data in files.items():
        path.write_bytes(data)
    return list(files)
