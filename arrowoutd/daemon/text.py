"""File names and messages as text that is safe to show."""

import re

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def one_line(value: object) -> str:
    """Escapes what could forge a log line or steer a terminal, and bytes that are not UTF-8."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], str(value))
