"""Tests of the outline and Mermaid views of a workflow."""

from n8nwright.domain.workflow.model import BASE, Connection, insert_connection
from n8nwright.domain.workflow.views import render_mermaid, render_outline
from tests.support.corpus import load_corpus, needs_corpus
from tests.support.workflows.edits import build_sample_workflow


def build_special_character_workflow():
    name = 'a"]\n<b> -> `c`, #d'
    connections = {}
    insert_connection(connections, Connection("If", name, source_index=1, target_index=1))
    parameters = {"resource": "message", "operation": "post", "url": "https://user:hunter2@example.com/?key=1"}
    nodes = [
        {"name": "If", "type": f"{BASE}if"},
        {"name": name, "type": "n8n-nodes-acme.chat", "disabled": True, "parameters": parameters},
    ]
    return {"nodes": nodes, "connections": connections}


def test_outline_sample_workflow_lists_nodes_and_connections():
    assert render_outline(build_sample_workflow()).splitlines() == [
        "Start (manualTrigger) -> Switch",
        "Switch (switch) -> Fetch -1-> Code -2-> Agent -3-> Fetch",
        "Fetch (httpRequest example.com) -> Code",
        "Code (code)",
        "Agent (agent)",
        "Model (lmChatOpenAi) -ai_languageModel-> Agent",
        "Loose (toolCalculator)",
    ]


def test_outline_special_characters_are_escaped():
    assert render_outline(build_special_character_workflow()).splitlines() == [
        'If (if) -false-> "a\\"]\\n<b> -> `c`, #d"[1]',
        '"a\\"]\\n<b> -> `c`, #d" (n8n-nodes-acme.chat message.post example.com disabled)',
    ]


def test_mermaid_special_characters_are_escaped():
    assert render_mermaid(build_special_character_workflow()).splitlines() == [
        "flowchart LR",
        'n0["If<br/>if"]',
        'n1["a#34;#93;#10;#60;b#62; -#62; #96;c#96;, #35;d<br/>n8n-nodes-acme.chat, disabled"]',
        'n0 -->|"false to input 1"| n1',
    ]
    assert 'n5 -.->|"ai_languageModel"| n4' in render_mermaid(build_sample_workflow())


@needs_corpus
def test_outline_corpus_has_one_line_per_node():
    for record in load_corpus("workflows"):
        lines = [text for text in render_outline(record["workflow"]).splitlines() if "(no such node)" not in text]
        assert len(lines) == len(record["workflow"]["nodes"])
