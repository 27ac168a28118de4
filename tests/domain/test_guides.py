"""Tests of the guides and their example programs."""

import json
import re
from pathlib import Path

import httpx
import pytest

from n8nwright.domain.guides import library
from n8nwright.domain.guides.library import SECTIONS, TECHNIQUES, read_best_practices, read_sdk_reference
from n8nwright.domain.guides.procedures import PROCEDURES
from n8nwright.domain.validation.validator import check_code
from n8nwright.errors import N8nwrightError

GUIDES = {name: read_sdk_reference(name) for name in SECTIONS} | {
    name: read_best_practices(name) for name in TECHNIQUES
}


def extract_programs(guide):
    return re.findall(r"^```js\n(.*?)^```$", guide, re.DOTALL | re.MULTILINE)


def iter_fragment_programs():
    """Yield a name and a complete program, with node declarations, for each code fragment in `patterns`."""
    [program] = extract_programs(GUIDES["patterns"])
    webhook_declaration = program.splitlines()[0]
    if_declaration = re.search(r"^const isBig = .*?;$", program, re.DOTALL | re.MULTILINE)[0]
    for pattern_name, line in re.findall(
        r"^- (Fan out|Error output|Switch|Merge|Loop): (.*)$", GUIDES["patterns"], re.MULTILINE
    ):
        fragments = re.findall(r"`(.*?)`", line)
        declarations = [f"{fragment};" for fragment in fragments if fragment.startswith("const ")]
        chain_calls = next(fragment for fragment in fragments if fragment.startswith((".add(", ".to(")))
        node_declarations = [
            f"const {name} = node({{ type: 'n8n-nodes-base.noOp', version: 1, config: {{ name: '{name}' }} }});"
            for name in sorted(set(re.findall(r"\b[abc]\b", chain_calls)))
        ]
        start = ".add(hook)" if chain_calls.startswith(".to(") else ""
        export_statement = f"export default workflow('shape', 'Shape'){start}{chain_calls};"
        yield (
            f"patterns-{pattern_name}",
            "\n".join(
                [
                    webhook_declaration,
                    if_declaration.replace("$json.", "$json.body."),
                    *node_declarations,
                    *declarations,
                    export_statement,
                ]
            ),
        )


def iter_node_programs():
    """Yield a name and a complete program for each node that `patterns` lists with its version and parameters."""
    if_declaration = re.search(r"^const isBig = .*?;$", GUIDES["patterns"], re.DOTALL | re.MULTILINE)[0]
    for name, version, parameters in re.findall(r"^- (\w+) ([\d.]+) `(.*?)`", GUIDES["patterns"], re.MULTILINE):
        definition = f"{{type: 'n8n-nodes-base.{name}', version: {version}, config: {{parameters: {parameters}}}}}"
        response_mode = "responseNode" if name == "respondToWebhook" else "lastNode"
        webhook = (
            "trigger({type: 'n8n-nodes-base.webhook', version: 2.1, "
            f"config: {{parameters: {{path: 'p', responseMode: '{response_mode}'}}}}}})"
        )
        chain = (
            f".add(trigger({definition}))" if name.endswith("Trigger") else f".add({webhook}).to(node({definition}))"
        )
        program = f"{if_declaration}\nexport default workflow('w', 'W'){chain};"
        yield (
            f"patterns-{name}",
            program.replace("$json.", "$json.body.")
            .replace(".json.", ".json.body.")
            .replace("'items'", "'body.items'"),
        )


EXAMPLES = {
    f"{name}-{number}": program
    for name, guide in GUIDES.items()
    for number, program in enumerate(extract_programs(guide), 1)
} | dict([*iter_fragment_programs(), *iter_node_programs()])


def test_guide_names_match_guide_files():
    directory = Path(library.__file__).parent
    assert {path.stem for path in directory.glob("*/*.md")} == {*GUIDES, *PROCEDURES}
    assert len(TECHNIQUES) == 17
    assert all(extract_programs(GUIDES[technique]) for technique in TECHNIQUES)


def test_guide_examples_are_all_extracted():
    assert all(guide.count("```") == 2 * len(extract_programs(guide)) for guide in GUIDES.values())
    assert len(list(iter_fragment_programs())) == 5
    assert len(list(iter_node_programs())) == 8


def test_sdk_reference_all_sections_are_included_within_size_limit():
    reference = read_sdk_reference("all")
    assert all(GUIDES[section] in reference for section in SECTIONS)
    assert len(reference.encode()) < 20_000
    assert len(GUIDES["patterns"].encode()) < 4_000


@pytest.mark.parametrize(("read_guide", "choice"), [(read_sdk_reference, "patterns"), (read_best_practices, "chatbot")])
def test_guide_unknown_name_is_rejected_with_choices(read_guide, choice):
    with pytest.raises(N8nwrightError, match=choice):
        read_guide("../sdk/rules")


@pytest.mark.parametrize("name", EXAMPLES)
def test_guide_example_passes_validation(name, catalog):
    result = check_code(EXAMPLES[name], catalog)
    assert [finding for finding in result.findings if finding.severity in ("error", "warning")] == []


def test_guide_examples_pass_n8n_validation(instance):
    headers = {"Authorization": f"Bearer {instance.mcp_token}", "Accept": "application/json, text/event-stream"}
    with httpx.Client(headers=headers, timeout=60) as client:
        for name, code in EXAMPLES.items():
            call = {"name": "validate_workflow", "arguments": {"code": code}}
            request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
            event = client.post(f"{instance.url}/mcp-server/http", json=request).text
            result = json.loads(event[event.index("{") :])["result"]["structuredContent"]
            assert result["valid"] and not result.get("warnings"), (name, result)
