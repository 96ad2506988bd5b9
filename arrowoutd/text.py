"""Small helpers for the text that users read."""

import re

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def one_line(value: object) -> str:
    """Escapes what could forge a log line or steer a terminal, and bytes that are not UTF-8."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], str(value))


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Such as "1 cell" and "1,200 cells"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
