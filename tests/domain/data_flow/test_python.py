"""Tests of the fields that Python Code nodes read and return."""

import pytest

from n8nwright.domain.validation.validator import check_workflow
from tests.domain.data_flow.test_field_findings import PREPARE, SLACK, build_reader, list_field_findings
from tests.domain.validation.builders import build_chain, build_node, build_webhook_chain


def build_python_node(source):
    return build_node("Code", "code", language="pythonNative", pythonCode=source)


@pytest.mark.parametrize(
    "source",
    [
        "return [{'a': _items[0]['json']['parcle']}]",
        "return {'a': _item['json']['parcle'].upper()}",
        "return [{'a': item['json']['parcle']} for item in _items]",
        "for index, item in enumerate(_items):\n  row = item['json']\n  print(f\"{row['parcle']}\")",
        "for index in range(len(_items)):\n  print(_items[index]['json']['parcle'].get('a'))",
        "  return {'a': _json.parcle}",
        "return [{'a': item.json.parcle} for item in _input.all()]",
        "return {'a': _input.first().json.to_py()['parcle']}",
        "return {'a': _('Prepare').item.json['parcle']}",
        "return {'a': _node['Prepare'].json.parcle}",
    ],
)
def test_check_workflow_misspelled_python_read_is_reported_with_line(source, catalog):
    [finding] = list_field_findings(build_chain(PREPARE, build_python_node(source)), catalog)
    assert finding.message.startswith(f"Line {len(source.splitlines())}: ")
    assert finding.message.endswith("Did you mean 'parcel'?")


@pytest.mark.parametrize(
    "source",
    [
        "return {'a': _item['json']['parcel'].strip()[0], 'b': _json.keys()}",
        "return {'a': _item['json'].get('note')}",
        "return {'a': _item['json'].get('note', {})['text']}",
        "if 'note' in _item['json']:\n  print(_item['json']['note'], _item['json']['author'])",
        "if 'note' not in _json.keys():\n  return {}\nprint(_json['note'])",
        "try:\n  print(_json['note'])\nexcept KeyError:\n  pass",
        "def mark(row):\n  row['note'] = 1\nmark(_json)\nprint(_json['note'])",
        "_json.update(note=1)\nprint(_json['note'])",
        "_json[key] = 1\nprint(_json['note'])",
        "row = _json\nrow = load(row)\nprint(row['note'])",
        "for item in _items:\n  pass\ndef show(item):\n  print(item['json']['note'])",
        "_json = load()\nprint(_json['note'])",
        "print(_json['note']",
        "print(_items" + "[0]" * 900 + ")",
    ],
    ids=lambda source: source[:60],
)
def test_check_workflow_optional_or_unknown_python_read_has_no_finding(source, catalog):
    assert list_field_findings(build_chain(PREPARE, build_python_node(source)), catalog) == []


def test_check_workflow_python_fix_is_valid_in_python(catalog):
    [lost] = list_field_findings(build_chain(PREPARE, SLACK, build_python_node("_item['json']['parcel']")), catalog)
    assert "Use a Set node to restore it from $('Prepare').item.json.parcel." in lost.message
    [nested] = list_field_findings(build_webhook_chain(build_python_node("_item['json']['email']")), catalog)
    assert "under item['json']['body'] or" in nested.message


@pytest.mark.parametrize(
    ("statements", "is_reported"),
    [
        ("rows.append({'json': {'total': 1}})", True),
        ("row = {}; row['total'] = 1; rows.append({'json': row})", True),
        ("row = {'total': 1}; row[key] = 1; rows.append(row)", False),
        ("row = {'total': 1}; fill(row); rows.append(row)", False),
        ("rows.append({'total': 1}); rows[0]['count'] = 1", False),
        ("rows.append({'total': 1}); rows.extend(other)", False),
        ("rows.append({'total': 1}); rows += other", False),
    ],
)
def test_check_workflow_returned_python_variable_is_closed_without_alias(statements, is_reported, catalog):
    node = build_python_node(f"rows = []\nfor item in _items:\n  {statements}\nreturn rows")
    assert bool(list_field_findings(build_chain(node, build_reader("$json.count")), catalog)) == is_reported


@pytest.mark.parametrize(
    ("source", "expected_text"),
    [
        ("return [{'a': item['parcel']} for item in _items]", "Use item['json']['parcel']."),
        ("return [{'a': item.json.parcel} for item in _items]", "has no attributes"),
        ("return [{'a': _item['json']['parcel']}]", "'_item' is undefined in this mode."),
    ],
)
def test_check_workflow_invalid_native_item_access_is_warning(source, expected_text, catalog):
    [finding] = check_workflow(build_chain(PREPARE, build_python_node(source)), catalog)
    assert finding.severity == "warning"
    assert expected_text in finding.message
