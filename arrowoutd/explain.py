"""What a model allows, and what is wrong with a value, in words for the person who typed it."""

import reprlib
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cache
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

Schema = dict[str, Any]

_SHOWN = 5
# Listing more than this would take longer than the answer is worth.
_EXAMINED = 20_000
_NOUNS = {"boolean": "true or false", "integer": "a whole number", "number": "a number", "null": "null"}


@cache
def schema_of(model: type[BaseModel]) -> Schema:
    """The model's JSON Schema, with each reference replaced by its target."""
    schema = model.model_json_schema()

    def inline(part: Any) -> Any:
        if isinstance(part, list):
            return [inline(item) for item in part]
        if not isinstance(part, dict):
            return part
        target = schema["$defs"][part["$ref"].rpartition("/")[2]] if "$ref" in part else {}
        return {key: inline(value) for key, value in (target | part).items() if key not in ("$ref", "$defs")}

    return dict(inline(schema))


def allowed(schema: Schema) -> str:
    """Such as "a number from 0 to 1 (pitches), or null"."""
    unit = f" ({schema['unit']})" if schema.get("unit") else ""
    if "anyOf" in schema:
        first, *others = (allowed(option) for option in schema["anyOf"])
        return ", or ".join([first + _range(schema) + unit, *others])
    if "const" in schema:
        return str(schema["const"])
    if "enum" in schema:
        return "one of " + ", ".join(map(str, schema["enum"]))
    if "properties" in schema:
        return "the keys " + ", ".join(schema["properties"])
    if "prefixItems" in schema:
        kinds = dict.fromkeys(map(allowed, schema["prefixItems"]))
        return f"a list of {len(schema['prefixItems'])}, each {' or '.join(kinds)}{unit}"
    if schema.get("type") == "array":
        size = _range({"minimum": schema.get("minItems"), "maximum": schema.get("maxItems")})
        length = f" with a length{size}" if size else ""
        return f"a list{length}, each item {allowed(schema.get('items', {}))}{unit}"
    if schema.get("type") == "object":
        key, value = (schema.get(part) for part in ("propertyNames", "additionalProperties"))
        return f"keys with values, each key {allowed(key or {})} and each value {allowed(value or {})}"
    if schema.get("type") in _NOUNS:
        return _NOUNS[schema["type"]] + _range(schema) + unit
    noun = "a path" if schema.get("format") == "path" else "text"
    return f"{noun} that matches {schema['pattern']}" if "pattern" in schema else noun


def _range(schema: Schema) -> str:
    words = {
        "minimum": "of at least",
        "exclusiveMinimum": "above",
        "maximum": "of at most",
        "exclusiveMaximum": "below",
    }
    bounds = {key: f"{schema[key]:.15g}" for key in words if schema.get(key) is not None}
    if bounds.keys() == {"minimum", "maximum"}:
        return f" from {bounds['minimum']} to {bounds['maximum']}"
    return " and".join(f" {words[key]} {bound}" for key, bound in bounds.items()).replace("and of", "and")


def did_you_mean(word: Any, choices: Iterable[str]) -> str:
    """A question that follows a full stop, or nothing."""
    known = {choice.lower(): choice for choice in choices}
    close = get_close_matches(str(word)[:60].strip().lower(), known, n=1)
    return f" Did you mean {known[close[0]]}?" if close else ""


def problems(error: ValidationError, model: type[BaseModel], root: str = "") -> list[str]:
    """A sentence or two for each of the first few faults, beginning with its key."""
    if error.error_count() > _EXAMINED:
        return [f"{root or 'the file'}: {error.error_count():,} values are missing or wrong."]
    details = error.errors(include_url=False)
    # A misspelt key explains the missing one, so it comes first.
    details.sort(key=lambda detail: detail["type"] != "extra_forbidden")
    found: dict[str, str] = {}
    for detail in details:
        key, what = _problem(detail, schema_of(model), root)
        # pydantic also finds a list too short when it has dropped the faulty items.
        if not any(known.startswith(f"{key}[") for known in found):
            found.setdefault(key, what)
        if len(found) > _SHOWN:
            return [*(f"{key}: {what}" for key, what in list(found.items())[:_SHOWN]), "There is more."]
    return [f"{key}: {what}" if key else what for key, what in found.items()]


def _problem(detail: ErrorDetails, whole: Schema, root: str) -> tuple[str, str]:
    path, schema = _locate(whole, detail["loc"])
    if detail["type"] == "extra_forbidden":
        name, keys = str(detail["loc"][-1])[:60], _option(schema, "properties").get("properties", {})
        elsewhere = next((key for key in _keys(whole) if key.rpartition(".")[2] == name), None)
        hint = f" Did you mean {elsewhere}?" if elsewhere else did_you_mean(name, keys)
        return _dotted(root, [*path, name]), f"no such key.{hint} Allowed here: {', '.join(keys)}."
    key = _dotted(root, path)
    if detail["type"] == "missing":
        return key, f"missing. Give {allowed(schema)}."
    if detail["type"] in ("value_error", "assertion_error"):
        return key, detail["msg"].partition(", ")[2].rstrip(".") + "."
    value = detail["input"]
    shown = "an empty value" if value is None else reprlib.repr(value)
    hint = did_you_mean(value, map(str, schema.get("enum", ()))) if isinstance(value, str) else ""
    return key, f"{shown} is not allowed.{hint} Give {allowed(schema)}."


def _locate(schema: Schema, location: Sequence[int | str]) -> tuple[list[int | str], Schema]:
    """Follow an error's location, which also names the branches of unions, as far as the schema goes."""
    path: list[int | str] = []
    for step in location:
        if isinstance(step, str):
            free = _option(schema, "additionalProperties").get("additionalProperties") or None
            inner = _option(schema, "properties").get("properties", {}).get(step, free)
        elif items := _option(schema, "prefixItems").get("prefixItems"):
            inner = items[min(step, len(items) - 1)]
        else:
            inner = _option(schema, "items").get("items")
        if inner is not None:
            path.append(step)
            schema = inner
    return path, schema


def _option(schema: Schema, having: str) -> Schema:
    return next((option for option in schema.get("anyOf", [schema]) if having in option), {})


def _keys(schema: Schema, prefix: str = "") -> Iterator[str]:
    for name, inner in schema.get("properties", {}).items():
        yield prefix + name
        yield from _keys(inner, f"{prefix}{name}.")


def _dotted(root: str, path: Sequence[int | str]) -> str:
    return (root + "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)).lstrip(".")
