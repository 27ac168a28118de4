"""Tests that edits of JSON with comments and of TOML change only the specified keys."""

import json
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from n8nwright.admin.config_files.jsonc import JsonDocument
from n8nwright.admin.config_files.toml import TomlDocument
from n8nwright.errors import N8nwrightError

words = st.sampled_from(["a", "b", "//", "/*", "*/", ",}", '"', "\\", "é😀", "\u2028", ""])
values = st.recursive(
    st.integers() | st.booleans() | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=6,
)
whitespace_or_comments = st.sampled_from(["", " ", "\n\t", "\r\n", '// note, "x" }\n', "/* note ] */"])


@st.composite
def commented_json(draw, value):
    if not isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    members = [
        f"{draw(whitespace_or_comments)}{json.dumps(key)}: {draw(commented_json(child))}{draw(whitespace_or_comments)}"
        for key, child in value.items()
    ]
    return (
        "{"
        + ",".join(members)
        + (draw(st.sampled_from(["", ","])) if members else "")
        + draw(whitespace_or_comments)
        + "}"
    )


@settings(max_examples=150)
@given(st.data(), st.dictionaries(words, values, max_size=4), words, values)
def test_json_edit_updates_data_and_preserves_comments(data, servers, name, entry):
    text = data.draw(commented_json({"before": [1], "servers": servers, "after": "//"}))
    document = JsonDocument(Path("x"), text)
    document.extend(("before",), [entry])
    document.set(("servers", name), entry)
    expected = {"before": [1, entry], "servers": servers | {name: entry}, "after": "//"}
    assert JsonDocument(Path("x"), document.render_text()).data == expected
    if name not in servers:
        assert document.render_text().count("note") == text.count("note")
    for removed_name in data.draw(st.permutations(list(expected["servers"]))):
        document.remove(("servers", removed_name))
        del expected["servers"][removed_name]
        assert JsonDocument(Path("x"), document.render_text()).data == expected


@given(st.dictionaries(words, values, max_size=3), st.sampled_from([None, 2, "\t"]), words)
def test_json_edit_of_strict_json_remains_strict(servers, indent, name):
    document = JsonDocument(Path("x"), json.dumps({"servers": servers}, indent=indent))
    document.set(("servers", "new", "args"), ["a"])
    document.remove(("servers", name))
    servers.pop(name, None)
    assert json.loads(document.render_text()) == {"servers": servers | {"new": {"args": ["a"]}}}


def test_json_remove_duplicate_key_removes_both():
    document = JsonDocument(Path("x"), '{"a": 1, "b": 2, "a": 3}')
    document.remove(("a",))
    assert json.loads(document.render_text()) == {"b": 2}


@pytest.mark.parametrize(
    "text",
    [
        '[s.other]\ncommand = "x"\n\n[t]\nk = 1\n',
        '[s]\nother = { command = "x" }\n[t]\nk = 1',
        's = { other = { command = "x" } }\nt.k = 1\n',
        's.other.command = "x"\nt.k = 1\n',
        '[s.other]\ncommand = "x"\n[t]\nk = 1\n[s.other.env]\n',
    ],
)
def test_toml_edit_supports_each_table_syntax(tmp_path, text):
    (file := tmp_path / "config.toml").write_text(text, encoding="utf-8")
    before = tomllib.loads(text)
    document = TomlDocument.open(file)
    document.update(("s", "new"), {"command": "C:\\a b\\n.exe", "args": ["a"]})
    document.update(("s", "new", "env"), {"A": '"'})
    document.save()
    new = {"command": "C:\\a b\\n.exe", "args": ["a"], "env": {"A": '"'}}
    assert tomllib.loads(file.read_text(encoding="utf-8")) == before | {"s": before["s"] | {"new": new}}
    document = TomlDocument.open(file)
    document.remove(("s", "new"))
    document.save()
    assert tomllib.loads(file.read_text(encoding="utf-8")) == before


def is_valid_toml(lines):
    try:
        tomllib.loads("\n".join(lines))
    except tomllib.TOMLDecodeError:
        return False
    return True


toml_lines = st.lists(
    st.sampled_from(
        [
            "",
            "  # note [s.x] 'é",
            "[s]",
            "[ s . 'x' ] # note",
            '[s.x."e.nv"]',
            "[s.y]",
            "[[t]]",
            "s.x.k = 1",
            "x.k = 'a#]' # note",
            'x = { k = "\\"}", list = [] }',
            "k = 2",
            "list = [\n  1, # note ]\n]",
            'text = """\n[s.x]\nk = \\"""""',
            "raw = '''\n# [\n'''",
        ]
    ),
    max_size=7,
    unique=True,
).filter(is_valid_toml)


@settings(max_examples=200)
@given(toml_lines, st.sampled_from(["\n", "\r\n"]), words)
def test_toml_edit_updates_data_and_preserves_comment_lines(lines, newline, word):
    text = "\n".join(lines).replace("\n", newline)
    document = TomlDocument(Path("x"), text)
    document.update(("s", "x"), {"k": word, word: [word], "env": {word: word}})
    document.extend(("s", "x", "list"), [word])
    document.set(("first",), word)
    expected = tomllib.loads(text) | {"first": word}
    table = expected.setdefault("s", {}).setdefault("x", {})
    table |= {"k": word, word: [word], "env": {word: word}, "list": [*table.get("list", []), word]}
    assert tomllib.loads(document.render_text()) == document.data == expected
    document.remove(("s", "x"))
    del expected["s"]["x"]
    assert {"s": {}} | tomllib.loads(document.render_text()) == document.data == expected
    assert document.render_text().count("# note [s.x]") == text.count("# note [s.x]")


def test_toml_remove_table_preserves_comment_of_next_table():
    next_table = "# About the next.\n[s.next]\nk = 1\n"
    document = TomlDocument(Path("x"), f'[s.gone]\nk = 1\n\n[s.gone.env]\nA = "b"\n\n{next_table}')
    document.remove(("s", "gone"))
    assert document.render_text().strip() == next_table.strip()


def test_save_after_concurrent_change_raises_and_preserves_file(tmp_path):
    (file := tmp_path / "a.json").write_text("{}", encoding="utf-8")
    document = JsonDocument.open(file)
    document.set(("ours",), 1)
    file.write_text('{"theirs": 1}', encoding="utf-8")
    with pytest.raises(N8nwrightError, match="Another program"):
        document.save()
    assert file.read_text(encoding="utf-8") == '{"theirs": 1}'
