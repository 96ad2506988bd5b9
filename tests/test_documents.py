import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from arrowoutd.documents import MAX_BYTES, DocumentError, parse_json, parse_yaml


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, newline):
    assert parse_yaml(f"a: é{newline}b:{newline}- #.{newline}".encode(encoding)) == {"a": "é", "b": ["#."]}
    assert parse_json(f'{{"a":{newline}"é"}}'.encode(encoding)) == {"a": "é"}


def test_rows_stay_as_typed():
    rows = ["12.", ".12", "010", "1.10", "...", "#..", "#", "#1F", "1#.", "1*2"]
    text = "rows:\n" + "".join(f"  - {row}\n" for row in rows) + "  - ##.  # a remark\n  # - ###\n  - #.#"
    assert parse_yaml(text.encode()) == {"rows": [*rows, "##.", "#.#"]}


def test_rows_of_a_nested_list():
    assert parse_yaml(b"- - ##\n  - #.\n- - #\n") == [["##", "#."], ["#"]]


def test_real_comments_stay_comments():
    assert parse_yaml(b"- # # #") == [None]
    assert parse_yaml(b"- #1\n  id: 1\n- # none yet\n- [a, # first\n   b]\n") == [
        {"id": "1"},
        None,
        ["a", "b"],
    ]


def test_aliases_merges_and_empty_documents():
    text = b"---\na: &base {x: 1, y: 2}\nb: {<<: *base, y: 3}\nc: *base\n---\n"
    base = {"x": "1", "y": "2"}
    assert parse_yaml(text) == {"a": base, "b": {"x": "1", "y": "3"}, "c": base}
    assert parse_yaml(b"# nothing\n") is None


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb: 2\na: 3", "line 3: the key 'a' is given twice"),
        ("a:\n\tb: 1", "line 2.*not tabs"),
        ("a:\xa01\nb: 2", "no-break spaces"),
        ("a: [1, 2\nb: 3\nc: 4", "line 1"),
        ("a:\n  b: 1\n c: 2", "line 3"),
        ("rows:\n- *12", r"line 2: \*12 names no anchor. Put quotes"),
        ("```yaml\na: 1\n```", "line 1.*Remove the lines of ```"),
        ("rows:\n- *..", "line 2.*Put quotes"),
        ("rows: [##, ..]", "line 1.*Put quotes"),
        ("rows: [\n  ..1,\n  #.1,\n  ..1\n]", "line 3: YAML takes #.1 for a comment"),
        ("rows: [..1, #.1,\n  ..1]", "line 1: YAML takes #.1 for a comment"),
        ('a: "C:\\Users"', "line 1.*double quotes"),
        ("a: 1\n---\nb: 2", "line 2: a second document"),
        ("[a]: 1", "a key must be a word"),
        ("a: &a [*a]", "names no anchor"),
        ("a: \x01", "control characters"),
        pytest.param(BOMB, "over 1,000,000 values", id="bomb"),
        pytest.param("[" * 200, "nested over 20 deep", id="deep"),
        pytest.param(" " * (MAX_BYTES + 1), "the limit is 20,000,000", id="large"),
    ],
)
def test_faulty_yaml_names_its_cause(text, message):
    with pytest.raises(DocumentError, match=message):
        parse_yaml(text.encode())


def test_another_encoding_matters_only_outside_comments():
    assert parse_yaml("a: b # café".encode("latin-1")) == {"a": "b"}
    with pytest.raises(DocumentError, match="line 1: the text is not UTF-8"):
        parse_yaml("a: café".encode("latin-1"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a": 1, "a": 2}', "'a' is given twice"),
        ('{"a": [1,\n2,]}', "line 2.*no comma before"),
        ("{'a': 1}", "line 1, column 2.*double quotes"),
        pytest.param("[" * 200_000, "nested too deeply", id="deep"),
        pytest.param("1" * 5000, "too long", id="long"),
        pytest.param("[" + "0," * 1_100_000 + "0]", "over 1,000,000 values", id="many"),
        pytest.param("[" + "[[[[]]]]," * 300_000 + "0]", "over 1,000,000 values", id="brackets"),
    ],
)
def test_faulty_json_names_its_cause(text, message):
    with pytest.raises(DocumentError, match=message):
        parse_json(text.encode())


WORDS = st.text("#.*12F é:-'\"", max_size=5)
VALUES = st.recursive(
    st.none() | WORDS, lambda inner: st.lists(inner) | st.dictionaries(WORDS, inner), max_leaves=8
)


@given(VALUES, st.sampled_from([True, False, None]))
def test_what_a_program_wrote_comes_back(value, flow):
    assert parse_yaml(yaml.safe_dump(value, default_flow_style=flow, width=20).encode()) == value
    assert parse_json(json.dumps(value).encode()) == value


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from([*"[]{},:#*&!|>?%'\"\t\n\n  a1.\0\x85", "- ", ": ", "---", "<<", "&a", "*a"]))
)
def test_any_text_gives_a_value_or_a_message(pieces):
    for parse in (parse_yaml, parse_json):
        try:
            json.dumps(parse("".join(pieces).encode()))
        except DocumentError as error:
            assert "\n" not in str(error)
