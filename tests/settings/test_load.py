import re

import pytest

from arrowoutd import Settings, SettingsError, load_settings
from arrowoutd.explain import allowed, schema_of
from arrowoutd.settings.describe import as_yaml, commented_defaults
from arrowoutd.settings.load import default_path


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "mine.yaml").write_text(text)
        return load_settings(tmp_path / "mine.yaml")

    return load


def every_setting(schema, path=()):
    for key, inner in schema["properties"].items():
        yield from every_setting(inner, (*path, key)) if "properties" in inner else [((*path, key), inner)]


def nested(path, value):
    return "".join(f"{'  ' * depth}{key}:\n" for depth, key in enumerate(path))[:-1] + f" {value}\n"


@pytest.mark.parametrize(
    "text", ["", "# nothing\n", "output:\n  # debug_image: never\n", "watch:\n  folders:\n"]
)
def test_what_is_left_out_keeps_its_default(load, text):
    assert load(text) == Settings()


def test_what_we_write_reads_back(load):
    assert load(commented_defaults(active=True)) == Settings()
    changed = Settings(games=["arrows"], output={"debug_image": "never"}, watch={"folders": ["/no/#1 é"]})
    assert load(as_yaml(changed)) == changed


def test_a_new_file_pins_no_default_and_each_of_its_lines_can_be_switched_on(load):
    def chosen(values):
        return [
            leaf
            for value in values.values()
            for leaf in (chosen(value) if isinstance(value, dict) else [value])
        ]

    text = commented_defaults()
    assert load(text) == Settings()
    assert chosen(load(text).model_dump(exclude_unset=True)) == []
    switched_on = re.sub(r"(?m)^( *)#(?=\w)", r"\1", text)
    assert switched_on.partition("\n\n")[2] == commented_defaults(active=True).partition("\n\n")[2]


@pytest.mark.parametrize("games", ["arrows", "[Arrows]", "[arrows, arrows]", "arrows, ARROWS"])
def test_games_as_people_list_them(load, games):
    assert load(f"games: {games}").games == ("arrows",)


@pytest.mark.parametrize("word", ["true", "True", "yes", "on", "'true'"])
def test_true_as_people_spell_it(load, word):
    assert load(f"output: {{report_ignored: {word}}}").output.report_ignored is True


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("outptu: {}", "outptu: no such key. Did you mean output? Allowed here: games, "),
        ("output: {debug-image: never}", "output.debug-image: no such key. Did you mean debug_image?"),
        ("debug_image: never", "debug_image: no such key. Did you mean output.debug_image?"),
        (
            "output: {debug_image: nevr}",
            "debug_image: 'nevr' is not allowed. Did you mean never? Give one of always, on_failure, never.",
        ),
        ("output: {report_ignored: maybe}", "'maybe' is not allowed. Give true or false."),
        ("output: never", "output: 'never' is not allowed. Give the keys debug_image"),
        ("games: [arows]", "games[0]: 'arows' is not allowed. Did you mean arrows?"),
        ("games: []", "games: [] is not allowed. Give a list with a length of at least 1"),
        ("games: arrows\ngames: mines", "line 2: the key 'games' is given twice"),
        ("games = arrows", "'games = arrows' is not allowed. Give the keys games, "),
    ],
)
def test_a_fault_names_the_file_the_key_and_what_is_allowed(load, tmp_path, text, message):
    with pytest.raises(SettingsError) as error:
        load(text)
    assert str(error.value).startswith(f"{tmp_path / 'mine.yaml'}: ")
    assert message in str(error.value)
    assert "\n" not in str(error.value)


def test_each_fault_has_its_own_line(load):
    with pytest.raises(SettingsError, match=r"nonsense.*\n.*output\.debug_image"):
        load("nonsense: 1\noutput: {debug_image: 2}")


def test_every_setting_has_help_and_every_number_a_range(load):
    for path, schema in every_setting(schema_of(Settings)):
        assert schema.get("description"), path
        for option in schema.get("anyOf", [schema]):
            if option.get("type") in ("number", "integer"):
                with pytest.raises(SettingsError) as error:
                    load(nested(path, -(10**15)))
                assert f"{'.'.join(path)}: '{-(10**15)}' is not allowed" in str(error.value)
                assert allowed(schema) in str(error.value)


def test_which_file_is_read(tmp_path, monkeypatch):
    assert load_settings() == Settings()
    default_path().parent.mkdir(parents=True)
    default_path().write_text("output: {debug_image: never}")
    assert load_settings().output.debug_image == "never"
    monkeypatch.setenv("ARROWOUTD_CONFIG", str(tmp_path / "named.yaml"))
    with pytest.raises(SettingsError, match=r"named\.yaml: no such settings file"):
        load_settings()
    (tmp_path / "named.yaml").write_text("output: {debug_image: on_failure}")
    assert load_settings().output.debug_image == "on_failure"
    with pytest.raises(SettingsError, match="Is a directory"):
        load_settings(tmp_path)
