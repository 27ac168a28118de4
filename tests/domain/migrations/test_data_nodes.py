"""Compare the code nodes, Item Lists, HTML Extract and `$getPairedItem` with their upgrades on a real n8n."""

import pytest

from tests.domain.migrations.comparison import Case, build_items_node, run_cases
from tests.support.rest_client import build_node, build_set_node

PAGE = '<h1> Größe </h1><a href=" /a ">One</a><a href="/b">Two\n <b>2</b></a><input value="x">'
ITEMS = [
    {"id": 3, "team": "b", "tags": ["x", "y"], "rows": [{"a": 1}], "user": {"name": "Ann"}, "code": None, "page": PAGE},
    {
        "id": 1,
        "team": "a",
        "tags": [],
        "rows": [{"a": 2}, {"a": 3}],
        "user": {"name": "bob"},
        "code": "1",
        "page": PAGE,
    },
    {"id": 2, "team": "b", "tags": ["z"], "rows": [], "user": {"name": "Ann"}, "code": 1, "page": PAGE},
    {"id": 4, "team": "", "tags": ["z"], "rows": [], "user": {"name": "Cy"}, "code": None, "page": PAGE},
]
REPEATED_ITEMS = [
    {"a": 1, "b": {"c": 2}},
    {"a": None, "b": {"c": 2}},
    {"b": {"c": 2}, "a": 1},
    {"a": "1", "b": {"c": 3}},
]
SUMMARY = {
    "values": [
        {"aggregation": "sum", "field": "id"},
        {"field": "team", "includeEmpty": True},
        {"aggregation": "concatenate", "field": "team", "includeEmpty": True, "separateBy": " "},
    ]
}
SORT_BY_CODE = {"operation": "sort", "type": "code", "code": "return a.json.id - b.json.id;"}
OWN_SOURCE = "{previousNode: $prevNode.name, previousNodeOutput: $prevNode.outputIndex}"


def build_function_case(source, node_type="function", **fields):
    return Case(build_node("Node", node_type, 1, {"functionCode": source} if source else {}, **fields))


def build_list_case(version, source="Items", **parameters):
    return Case(build_node("Node", "itemLists", version, parameters), source)


def build_field_list(*names):
    return {"fields": [{"fieldName": name} for name in names]}


def build_html_case(**options):
    values = [
        {"key": "title", "cssSelector": "h1"},
        {"key": "links", "cssSelector": "a", "returnValue": "attribute", "attribute": "href", "returnArray": True},
        {"key": "texts", "cssSelector": "a", "returnArray": True},
        {"key": "html", "cssSelector": "a", "returnValue": "html"},
        {"key": "value", "cssSelector": "input", "returnValue": "value"},
    ]
    parameters = {"dataPropertyName": "page", "extractionValues": {"values": values}, "options": options}
    return Case(build_node("Node", "htmlExtract", 1, parameters))


CASES = {
    "function_default": build_function_case(None),
    "function_plain_objects": build_function_case("return items.map((item) => ({id: item.json.id, at: new Date(0)}))"),
    "function_copy_and_index": build_function_case(
        "for (item of items) { item.json.id += $json.id + item.index; }\nreturn items; // $json is the first input"
    ),
    "function_own_items": build_function_case("const items = $items('Items').slice(1); return items;"),
    "function_static_data": build_function_case(
        "const data = getWorkflowStaticData('node'); data.seen = 'getWorkflowStaticData';\n"
        "return [{json: {seen: this.getWorkflowStaticData('node').seen, id: $item(1).$node.Items.json.id}}];"
    ),
    "function_field_named_json": build_function_case(
        "const row = {id: $json.id, json: JSON.stringify($json.user)}; return [{json: row}];"
    ),
    "function_item_default": build_function_case(None, "functionItem"),
    "function_item_reassigned": build_function_case(
        "item.id += 10; item = {id: item.id, before: $json.id, json: `${100 % 3}`};\nreturn item // end", "functionItem"
    ),
    "ai_transform": Case(build_node("Node", "aiTransform", 1, {"jsCode": "return $input.all().slice(2);"})),
    "split_v1": build_list_case(1, fieldToSplitOut="rows"),
    "split_v1_selected": build_list_case(
        1, fieldToSplitOut="tags", include="selectedOtherFields", fieldsToInclude=build_field_list("id", "user.name")
    ),
    "split_v2": build_list_case(
        2.2, fieldToSplitOut="tags, rows", include="allOtherFields", options={"destinationFieldName": "tag, row"}
    ),
    "split_v3": build_list_case(3, fieldToSplitOut="tags", include="selectedOtherFields", fieldsToInclude="id"),
    "aggregate_v1": build_list_case(
        1,
        operation="aggregateItems",
        fieldsToAggregate={"fieldToAggregate": [{"fieldToAggregate": "tags"}, {"fieldToAggregate": "user.name"}]},
        options={"mergeLists": True},
    ),
    "aggregate_v2": build_list_case(
        2,
        operation="aggregateItems",
        aggregate="aggregateAllItemData",
        include="allFieldsExcept",
        fieldsToExclude=build_field_list("page", "rows"),
    ),
    "aggregate_v3": build_list_case(3.1, operation="concatenateItems", aggregate="aggregateAllItemData"),
    "sort_fields": build_list_case(
        1, operation="sort", sortFieldsUi={"sortField": [{"fieldName": "user.name", "order": "descending"}]}
    ),
    # Item Lists looks for `return` with a global regular expression, whose state fails every second run in a process.
    "sort_code": Case(build_node("Node", "itemLists", 3, SORT_BY_CODE, retryOnFail=True, waitBetweenTries=1)),
    "limit_default": build_list_case(1, operation="limit"),
    "limit_last": build_list_case(3, operation="limit", maxItems="={{ $json.id }}", keep="lastItems"),
    "duplicates_v2": build_list_case(
        2,
        operation="removeDuplicates",
        compare="selectedFields",
        fieldsToCompare=build_field_list("team", "user.name"),
        options={"removeOtherFields": True},
    ),
    "duplicates_v3": build_list_case(3, operation="removeDuplicates", compare="selectedFields", fieldsToCompare="team"),
    "duplicates_mixed_types": build_list_case(
        3.1, operation="removeDuplicates", compare="selectedFields", fieldsToCompare="code"
    ),
    "duplicates_all_fields": build_list_case(3.1, "Repeated", operation="removeDuplicates"),
    "duplicates_except": build_list_case(
        3.1, "Repeated", operation="removeDuplicates", compare="allFieldsExcept", fieldsToExclude="a"
    ),
    "summarize_v1": build_list_case(1, operation="summarize", fieldsToSummarize=SUMMARY),
    "summarize_split": build_list_case(
        2.1, operation="summarize", fieldsToSummarize=SUMMARY, fieldsToSplitBy="user.name"
    ),
    "summarize_single_item": build_list_case(
        3,
        operation="summarize",
        fieldsToSummarize={"values": [{"aggregation": "max", "field": "id"}, {"field": "missing"}]},
        fieldsToSplitBy="team, code",
        options={"outputFormat": "singleItem"},
    ),
    "html_trimmed": build_html_case(),
    "html_untrimmed": build_html_case(trimValues=False),
    "paired_item": Case(
        build_set_node(
            "Node",
            own=f"=é {{{{ $getPairedItem('Items', {OWN_SOURCE}, {{item: $itemIndex}}).json.id }}}}",
            second="={{ $getPairedItem('Items', {previousNode: 'Items'}, {item: 1}).json.id }}",
        )
    ),
}

CONTINUE = {"onError": "continueRegularOutput"}
FAILING_CASES = {
    "function_syntax_error": build_function_case("return [", **CONTINUE),
    "function_item_without_return": build_function_case("item.id = 1;", "functionItem", **CONTINUE),
    "transform_without_script": Case(build_node("Node", "aiTransform", 1, {}, **CONTINUE)),
}


@pytest.fixture(scope="module")
def outputs(rest_client):
    # n8n fails an execution whose last node throws, even if that node continues on an error.
    return run_cases(
        rest_client,
        [build_items_node("Items", ITEMS), build_items_node("Repeated", REPEATED_ITEMS)],
        FAILING_CASES | CASES,
    )


@pytest.mark.parametrize("key", CASES)
def test_upgraded_node_on_n8n_outputs_same_items(key, outputs):
    old, new = ([(item["json"], item["pairedItem"]) for item in items] for items in outputs[key])
    assert old
    assert new == old


@pytest.mark.parametrize("key", FAILING_CASES)
def test_upgraded_failing_node_on_n8n_fails_equally(key, outputs):
    old, new = ([list(item["json"]) for item in items] for items in outputs[key])
    assert old
    assert new == old
