"""One offline page with the debug image and the advice for each failure."""

import base64
import io
from pathlib import Path

from PIL import Image

from arrowoutd import sidecars
from arrowoutd.daemon.ledger import Entry
from arrowoutd.daemon.review import by_cause
from arrowoutd.pages import render_page
from arrowoutd.result import as_text

MOST_PICTURES = 200
PICTURE_SIZE = (720, 1280)
# With output.report_ignored, a chat or a receipt fails with this code, and is as private as ever.
_NO_PUZZLE = "no_puzzle"


def contact_sheet(entries: list[Entry]) -> str:
    failures = [entry for entry in entries if entry.status == "failed" and entry.code != _NO_PUZZLE]
    pictures = {entry.path: _debug_picture(Path(entry.path)) for entry in failures[:MOST_PICTURES]}
    template = Path(__file__).with_suffix(".html")
    return as_text(render_page(template, causes=by_cause(failures), pictures=pictures, count=len(failures)))


def _debug_picture(source: Path) -> str | None:
    debug = sidecars.path_of(source, sidecars.DEBUG)
    if not sidecars.holds_our_work(debug):
        return None
    small = io.BytesIO()
    try:
        with Image.open(debug) as picture:
            picture.thumbnail(PICTURE_SIZE)
            picture.save(small, "JPEG", quality=80)
    except OSError:
        return None
    return "data:image/jpeg;base64," + base64.b64encode(small.getvalue()).decode()
