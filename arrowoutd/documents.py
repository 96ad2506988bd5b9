"""YAML and JSON as people type them, to plain values, or to a message with the line."""

import json
import re
from collections.abc import Iterator
from typing import Any

import yaml

MAX_BYTES = 20_000_000
MAX_VALUES = 1_000_000
MAX_DEPTH = 20

_NULLS = ("", "~", "null", "Null", "NULL")
_ROW = r"#[#.*?\dF]*"
_ROW_AFTER_DASH = re.compile(rf"[ \t]*({_ROW})(\s+#.*[a-z]|\s*$)")
_ROW_IN_BRACKETS = re.compile(rf"[\s,]*({_ROW})\s*(?:[,\]]|$)")
_QUOTES = "Put quotes around text that begins with #, * or another sign"
_HINTS = {
    "^```": "Remove the lines of ``` that came with the pasted text",
    "\t": "Indent with spaces, not tabs",
    r"[-:\[,]\s*[#*@%`&?]": _QUOTES,
    r"\\": r"In double quotes, write \ as \\",
    "\xa0": "The file has no-break spaces, as pasted text may; type plain ones",
}


class DocumentError(Exception):
    """The text can't be read, and why."""


def to_text(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), errors="replace")


def parse_json(data: bytes) -> Any:
    text = _bounded_text(data)
    if max(text.count(","), text.count("[") + text.count("{")) > MAX_VALUES:
        raise _too_many()
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise DocumentError(
            f"line {error.lineno}, column {error.colno}: not valid JSON ({error.msg.lower()}). "
            "JSON wants double quotes, no comments, and no comma before a closing bracket"
        ) from None
    except RecursionError, ValueError:
        raise DocumentError("a number is too long, or brackets are nested too deeply") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping:
            raise DocumentError(f"the key {key[:40]!r} is given twice")
        mapping[key] = value
    return mapping


def parse_yaml(data: bytes) -> Any:
    """Every scalar but null stays text, for the model to convert: `12.` is a row, and `010` is ten."""
    text = _bounded_text(data)
    builder = _Builder(text)
    try:
        return builder.document()
    except yaml.MarkedYAMLError as error:
        # An unclosed bracket or quote is noticed far from where it is.
        mark = error.context_mark if error.context and "block" not in error.context else error.problem_mark
        number = min(mark.line, len(builder.lines) - 1) if mark else 0
        line = builder.lines[number]
        near = line if "\xa0" not in text else line + "\xa0"  # its effect shows on a later line
        hint = next((f". {advice}" for sign, advice in _HINTS.items() if re.search(sign, near)), "")
        raise DocumentError(
            f"line {number + 1}: not valid YAML at {line.strip()[:60]!r} ({error.problem}){hint}"
        ) from None
    except yaml.YAMLError:
        raise DocumentError("the file is not text: it holds control characters") from None


def _bounded_text(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise DocumentError(f"the file has {len(data):,} bytes; the limit is {MAX_BYTES:,}")
    return to_text(data)


def _too_many() -> DocumentError:
    return DocumentError(f"the file holds over {MAX_VALUES:,} values, counting each use of an alias")


class _Builder:
    """Builds from the parser's events, because PyYAML's own loader has no limits and drops repeated keys."""

    def __init__(self, text: str) -> None:
        self.lines = re.split("\r\n|[\n\r\x85\u2028\u2029]", text)
        self.events: Iterator[Any] = yaml.parse(text, Loader=yaml.CBaseLoader)
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.size = 0

    def document(self) -> Any:
        found = None
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self._value(next(self.events), 0)
                if found is not None and value is not None:
                    raise self._fault(event, "a second document begins; remove the ---")
                found = value if found is None else found
        return found

    def _value(self, event: Any, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise self._fault(event, f"values are nested over {MAX_DEPTH} deep")
        before = self.size
        value: Any
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self._fault(event, f"*{event.anchor} names no anchor. {_QUOTES}")
            value, size = self.anchors[event.anchor]
            self._count(size)
            return value
        if isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self._sequence(event, depth + 1)
        else:
            value = self._mapping(depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = value, max(self.size - before, 1)
        return value

    def _count(self, values: int) -> None:
        self.size += values
        if self.size > MAX_VALUES:
            raise _too_many()

    def _scalar(self, event: Any) -> str | None:
        text: str = event.value
        if "\ufffd" in text:
            raise self._fault(event, "the text is not UTF-8; save the file as UTF-8")
        self._count(len(text) // 20)  # or aliases could multiply one long text
        return None if not event.style and text in _NULLS else text

    def _sequence(self, start: Any, depth: int) -> list[Any]:
        items: list[Any] = []
        last = start
        while True:
            event = next(self.events)
            if start.flow_style and last:
                self._refuse_lost_row(last, event)
            if isinstance(event, yaml.SequenceEndEvent):
                return items
            item = self._value(event, depth)
            items.append(self._row_in_comment(event) if item is None and not start.flow_style else item)
            self._count(1)
            last = event if isinstance(event, yaml.ScalarEvent) else None

    def _row_in_comment(self, empty: Any) -> str | None:
        """YAML takes the row in `- #..#` for a comment after an empty item."""
        line = self.lines[min(empty.end_mark.line, len(self.lines) - 1)]
        row = _ROW_AFTER_DASH.match(line, empty.end_mark.column)
        return row[1] if row else None

    def _refuse_lost_row(self, last: Any, event: Any) -> None:
        """Between brackets, such a comment leaves no empty item to show that a row is gone."""
        first, column = last.end_mark.line, last.end_mark.column
        for number in range(first, min(event.start_mark.line, len(self.lines))):
            if row := _ROW_IN_BRACKETS.match(self.lines[number], column if number == first else 0):
                raise DocumentError(f"line {number + 1}: YAML takes {row[1][:40]} for a comment. {_QUOTES}")

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            key = self._value(event, depth)
            if not isinstance(key, str):
                raise self._fault(event, f"a key must be a word. {_QUOTES}")
            if key in mapping:
                raise self._fault(event, f"the key {key[:40]!r} is given twice")
            mapping[key] = self._value(next(self.events), depth)
            self._count(1)
        if isinstance(mapping.get("<<"), dict):
            return dict(mapping.pop("<<")) | mapping
        return mapping

    @staticmethod
    def _fault(event: Any, what: str) -> DocumentError:
        return DocumentError(f"line {event.start_mark.line + 1}: {what}")
