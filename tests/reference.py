"""The files that are made from the models. `python -m tests.reference` writes them again."""

import json
from pathlib import Path
from typing import get_type_hints

from pydantic.json_schema import models_json_schema

from arrowoutd import Result, Settings, games
from arrowoutd.explain import allowed, schema_of
from arrowoutd.settings.describe import commented_defaults, inline

ROOT = Path(__file__).parent.parent
TABLES_FOLLOW = "<!-- The rest is written by `python -m tests.reference`. -->\n"


def result_schema():
    forms = {}
    for name in games.NAMES:
        game = games.load(name)
        forms[name] = {"board": game.board_type, "solution": get_type_hints(game.solve)["return"]}
    models = [(model, "serialization") for form in forms.values() for model in form.values()]
    references, definitions = models_json_schema([(Result, "serialization"), *models])
    schema = definitions["$defs"].pop("Result")
    schema["required"] = list(schema["properties"])
    schema["properties"]["game"]["enum"] = [*games.NAMES, None]
    schema["allOf"] = [
        {
            "if": {"properties": {"game": {"const": name}}},
            "then": {
                "properties": {
                    key: {"anyOf": [references[model, "serialization"], {"type": "null"}]}
                    for key, model in form.items()
                }
            },
        }
        for name, form in forms.items()
    ]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, **definitions}


def settings_tables(schema, values, section=""):
    inner = {key: part for key, part in schema["properties"].items() if "properties" in part}
    rows = [
        (f"`{key}`", f"`{inline(values[key])}`", allowed(part), part["description"].replace("|", "\\|"))
        for key, part in schema["properties"].items()
        if key not in inner
    ]
    table = [("key", "default", "allowed", "meaning"), ("---",) * 4, *rows]
    text = f"\n## {f'`{section}`' if section else 'Top level'}\n\n"
    text += "".join(f"| {' | '.join(row)} |\n" for row in table)
    below = (
        settings_tables(part, values[key], f"{section}.{key}".lstrip(".")) for key, part in inner.items()
    )
    return (text if rows else "") + "".join(below)


def settings_page():
    prose = (ROOT / "docs/settings.md").read_text(encoding="utf-8").partition(TABLES_FOLLOW)[0]
    return prose + TABLES_FOLLOW + settings_tables(schema_of(Settings), Settings().model_dump(mode="json"))


FILES = {
    "config/arrowoutd.yaml": lambda: commented_defaults(active=True),
    "docs/settings.md": settings_page,
    "docs/result.schema.json": lambda: json.dumps(result_schema(), indent=1) + "\n",
}

if __name__ == "__main__":
    for name, make in FILES.items():
        (ROOT / name).write_text(make(), encoding="utf-8")
