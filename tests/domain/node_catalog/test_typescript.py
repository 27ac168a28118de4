"""Tests of the TypeScript definitions that are generated for nodes."""

import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from n8nwright.domain.node_catalog.parameters import ParameterValues, get_parameter_values
from n8nwright.domain.node_catalog.typescript.definitions import TypeRequest, render_node_types
from n8nwright.domain.workflow.model import BASE, LANGCHAIN
from tests.support.catalog import WIDGET_NODE_TYPE, build_small_catalog, iter_type_requests, load_catalog

VALUELESS_FIELD_TYPES = {"notice", "callout", "curlImport", "credentials"}


def render_types(catalog, *request, **keywords):
    return render_node_types(catalog, [TypeRequest(*request, **keywords)])


def parse_member_names(text):
    return set(re.findall(r"""(?:^ *|\{)'?([^\s'{:?/][^'{:?\n]*)'?\??:""", text, re.MULTILINE))


def iter_visible_names(values, rng):
    """Yield the parameter names that n8n displays at any depth, for random boolean and options values."""
    for field in values.fields:
        if field.name not in values.provided and field.type in {"boolean", "options"}:
            values.provided[field.name] = rng.choice(field.option_values or [True, False])
    # n8n drops the value of a controlling field that is itself hidden.
    while hidden := [name for name in values.provided if not values.get_visible_field(name)]:
        visible_values = {name: value for name, value in values.provided.items() if name not in hidden}
        values = ParameterValues(values.fields, visible_values, values.root)
    for name in values.fields.by_name:
        field = values.get_visible_field(name)
        if field and field.type not in VALUELESS_FIELD_TYPES:
            yield name
            nested = {"": field.members} if field.type == "collection" else {}
            for group, fields in (field.groups if field.type == "fixedCollection" else nested).items():
                yield from filter(None, [group])
                yield from iter_visible_names(ParameterValues(fields, {}, values.root or values), rng)


def test_node_types_any_request_includes_every_visible_parameter(catalog):
    rng = random.Random(0)
    for request in iter_type_requests(catalog):
        if request.node_id.endswith("Tool") and request.node_id.startswith(BASE) and rng.random() < 0.9:
            continue
        text = render_node_types(catalog, [request])
        selection = {name: value for name in ("resource", "operation") if (value := getattr(request, name))}
        node = {"typeVersion": catalog.get_default_version(request.node_id), "parameters": selection}
        assert set(
            iter_visible_names(get_parameter_values(catalog.get_description(request.node_id), node), rng)
        ) <= parse_member_names(text), request


def test_node_types_with_operation_omits_other_operations(catalog):
    text = render_types(catalog, f"{BASE}slack", resource="message", operation="post")
    assert {"text", "channelId", "otherOptions"} <= parse_member_names(text)
    assert not {"returnAll", "channelVisibility", "fileId"} & parse_member_names(text)
    assert "channelId?:Locator<'list'|'id'|'name'|'url'> // required if select='channel'" in text
    assert "slackOAuth2Api?:object // if authentication='oAuth2'" in text


def test_node_types_optional_mode_filters_parameters(catalog):
    assert {"assignments", "jsonOutput"} <= parse_member_names(render_types(catalog, f"{BASE}set"))
    assert "assignments" not in parse_member_names(render_types(catalog, f"{BASE}set", mode="raw"))


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        (TypeRequest(f"{BASE}if"), ["conditions?:Filter", "type Filter={combinator", "outputs: 0 true, 1 false"]),
        (TypeRequest(f"{BASE}set"), ["assignments?:Assignments", "type Assignments={assignments:{"]),
        (TypeRequest(f"{BASE}set", "2"), ["keepOnlySet?:boolean", "version:2,"]),
        (TypeRequest(f"{BASE}googleSheets", None, "sheet", "append"), ["columns?:Mapper", "documentId:Locator<"]),
        (TypeRequest(f"{BASE}scheduleTrigger"), ["rule?:{interval?:{", "\n}[]}", "1/*Monday*/"]),
        (TypeRequest(f"{BASE}httpRequest"), ["url:string", "='GET'", "'httpHeaderAuth'"]),
        (TypeRequest(f"{LANGCHAIN}agent"), ["model:object", "outputParser?:object // if hasOutputParser=true"]),
        (TypeRequest(f"{LANGCHAIN}vectorStoreQdrant", mode="insert"), ["embedding:object", "documentLoader:object"]),
        (TypeRequest("postgres", operation="executeQuery"), [f"type:'{BASE}postgres'", "query:string"]),
        (TypeRequest(f"{BASE}slack", "v21", operation="post"), ["version:2.1,", "resource:'message'"]),
    ],
)
def test_node_types_valid_request_includes_types_defaults_and_subnodes(catalog, request_, expected):
    text = render_node_types(catalog, [request_])
    assert [part for part in expected if part not in text] == []


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        (TypeRequest(f"{BASE}slack"), "reaction(add get remove)"),
        (TypeRequest(f"{BASE}slack", resource="reaction"), "ask again with an operation: add ("),
        (TypeRequest(f"{BASE}slack", resource="mesage"), "Did you mean 'message'?"),
        (TypeRequest(f"{BASE}slack", resource="message", operation="updat"), "Did you mean 'update'?"),
        (TypeRequest(f"{BASE}slack", operation="unheardOf"), "reaction(add get remove)"),
        (TypeRequest(f"{BASE}set", mode="json"), "manual raw"),
        (TypeRequest(f"{BASE}slak"), f"Did you mean '{BASE}slack'?"),
        (TypeRequest(f"{BASE}agent"), f"Did you mean '{LANGCHAIN}agent'?"),
        (TypeRequest("n8n-nodes-acme.widget"), "not in the nodes that ship with n8n"),
    ],
)
def test_node_types_invalid_request_lists_choices_and_keeps_other_results(catalog, request_, expected):
    error_line, *other_lines = render_node_types(catalog, [request_, TypeRequest(f"{BASE}noOp")]).splitlines()
    assert error_line.startswith("// ") and expected in error_line
    assert other_lines == render_types(catalog, f"{BASE}noOp").splitlines()


def test_node_types_older_n8n_offers_only_its_versions(catalog):
    older_catalog, name = load_catalog("2.27.4"), f"{BASE}httpRequest"
    assert "version:4.5," in render_types(catalog, name, "4.5")
    assert "version:4.4," in render_types(older_catalog, name)
    assert render_types(older_catalog, name, "4.5").endswith(
        "no version '4.5' in n8n 2.27.4, which has 1 2 3 4 4.1 4.2 4.3 4.4"
    )


def test_node_types_several_requests_declare_each_type_once(catalog):
    requests = [TypeRequest(name) for name in ("filter", "if", "code", f"{LANGCHAIN}code", f"{BASE}if")]
    names = re.findall(r"^(?:export )?type (\w+)", render_node_types(catalog, requests), re.MULTILINE)
    assert len(names) == len(set(names)) == 5


def test_node_types_community_node_has_escaped_text(tmp_path):
    malformed = {"name": "acme.gadget", "displayName": "Gadget", "version": 1, "properties": [7]}
    catalog = build_small_catalog(tmp_path, [WIDGET_NODE_TYPE, malformed])
    text = render_types(catalog, "n8n-nodes-acme.widget", operation="spin")
    assert (
        r"'turn-rate'?:'it\'s\n'/*Slow * / and steady*/|'fast' // ='fast'; How quickly it goes round and round" in text
    )
    assert "turn-rate" not in render_types(catalog, "n8n-nodes-acme.widget", operation="stop")
    assert render_types(catalog, "acme.gadget").startswith("// acme.gadget: its description cannot be read")


@given(st.builds(TypeRequest, st.text() | st.just(f"{BASE}slack"), *[st.text(min_size=1, max_size=2)] * 4))
def test_node_types_any_invalid_request_returns_one_comment_line(catalog, request_):
    [line] = render_node_types(catalog, [request_]).splitlines()
    assert line.startswith("//")


def test_repeated_request_is_rendered_from_its_own_catalog(tmp_path):
    texts = []
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
        properties = [{"name": name, "displayName": name, "type": "string", "default": ""}]
        catalog = build_small_catalog(tmp_path / name, [{**WIDGET_NODE_TYPE, "properties": properties}])
        texts += [render_types(catalog, WIDGET_NODE_TYPE["name"]) for _ in range(2)]
    assert [parse_member_names(text) & {"first", "second"} for text in texts] == [{"first"}] * 2 + [{"second"}] * 2
