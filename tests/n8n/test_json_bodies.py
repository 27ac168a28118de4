"""Tests that large JSON bodies, which are processed in steps, give the same results as small ones."""

import asyncio
import json

import httpx
import pytest

from n8nwright.common.connection import InstanceConfig
from n8nwright.n8n.change_tracker import ANY_WORKFLOW, ChangeTracker
from n8nwright.n8n.json_bodies import encode_body, parse_body

URL = "http://localhost:5678"


def build_workflow(node_count):
    nodes = [{"name": f"節{index}\ud800", "parameters": {"text": "😀" * 200}} for index in range(node_count)]
    return {"name": "Large", "nodes": nodes, "tags": [None, 1.5], "id": "created"}


@pytest.mark.parametrize("node_count", [1, 2000])
def test_encode_body_with_any_size_equals_compact_json(node_count):
    workflow = build_workflow(node_count)
    assert asyncio.run(encode_body(workflow)) == json.dumps(build_workflow(node_count), separators=(",", ":")).encode()
    assert workflow == build_workflow(node_count)


@pytest.mark.parametrize("node_count", [1, 2000])
def test_parse_body_with_multibyte_characters_returns_value(node_count):
    workflow = build_workflow(node_count)
    content = json.dumps(workflow, ensure_ascii=False).encode(errors="surrogatepass")
    assert asyncio.run(parse_body(content)) == workflow
    with pytest.raises(json.JSONDecodeError):
        asyncio.run(parse_body(content[:-1]))


@pytest.mark.parametrize(("is_cancelled", "expected_id"), [(False, "created"), (True, ANY_WORKFLOW)])
def test_record_write_with_large_response_marks_change_even_if_cancelled(tmp_path, is_cancelled, expected_id):
    async def record_creation(tracker):
        request = httpx.Request("POST", f"{URL}/api/v1/workflows")
        response = httpx.Response(200, content=json.dumps(build_workflow(2000)))
        task = asyncio.create_task(tracker.record_write(request, response))
        await asyncio.sleep(0)
        if is_cancelled:
            task.cancel()
        await asyncio.wait([task])

    tracker = ChangeTracker(InstanceConfig(URL, "key"))
    asyncio.run(record_creation(tracker))
    assert tracker.pop_changed_ids(tmp_path) == {expected_id}
