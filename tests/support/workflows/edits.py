"""A sample workflow with every kind of data that an edit must preserve, and builders of edit operations."""

from n8nwright.domain.workflow.model import BASE, LANGCHAIN, Connection, insert_connection

SECRET = "q7Zk29fLm4Xw81Rt5Vb3"


def build_sample_workflow():
    """Return a new copy of the sample workflow."""

    def build_node(name, node_type, **parameters):
        return {"id": f"id-{name}", "name": name, "type": node_type, "position": [0, 0], "parameters": parameters}

    headers = {"parameters": [{"name": "Authorization", "value": f"Bearer {SECRET}"}]}
    connections = {}
    for connection in [
        Connection("Start", "Switch"),
        *(
            Connection("Switch", target, source_index=index)
            for index, target in enumerate(["Fetch", "Code", "Agent", "Fetch"])
        ),
        Connection("Fetch", "Code"),
        Connection("Model", "Agent", "ai_languageModel"),
    ]:
        insert_connection(connections, connection)
    return {
        "name": "Sample",
        "nodes": [
            build_node("Start", f"{BASE}manualTrigger"),
            build_node("Switch", f"{BASE}switch", options={"a": 1}),
            build_node("Fetch", f"{BASE}httpRequest", url="https://example.com", headerParameters=headers)
            | {"credentials": {"httpBasicAuth": {"id": "1", "name": "Basic"}}, "future": 1},
            build_node("Code", f"{BASE}code", jsCode=f"const token = '{SECRET}';\nreturn $('Fetch').all(); // all"),
            build_node("Agent", f"{LANGCHAIN}agent", text="={{ $node.Fetch.json.text }}"),
            build_node("Model", f"{LANGCHAIN}lmChatOpenAi"),
            build_node("Loose", f"{LANGCHAIN}toolCalculator"),
        ],
        "connections": connections,
        "settings": {"availableInMCP": True, "errorWorkflow": "e", "future": 1},
        "pinData": {"Fetch": [{"json": {}}]},
        "staticData": {"node:Fetch": {"seen": 1}, "global": {}},
        "nodeGroups": [{"name": "Both", "nodeIds": ["id-Fetch", "id-Code"]}, {"name": "One", "nodeIds": ["id-Fetch"]}],
        "future": {"kept": True},
    }


def build_operation(operation_type, /, **fields):
    """Return an edit operation of `operation_type` with `fields`."""
    return {"type": operation_type, **fields}


def build_add_node_operation(name, **fields):
    """Return an `addNode` operation for a No Operation node called `name`."""
    return build_operation("addNode", node={"name": name, "type": f"{BASE}noOp", "typeVersion": 1, **fields})
