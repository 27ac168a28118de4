"""Compare the old OpenAI node with its upgrade on a real n8n, with a loopback mock that returns each request."""

import base64
import json

import httpx
import pytest

from tests.domain.migrations.comparison import Case, build_items_node, run_cases
from tests.support.rest_client import build_node
from tests.support.servers.proxy import start_proxy

CHAT = {
    "resource": "chat",
    "prompt": {"messages": [{"role": "system", "content": "Be brief."}, {"content": "=Ask {{ $json.name }}"}]},
}
MODERATION = {"operation": "moderate", "input": "=Check {{ $json.name }}"}
IMAGE = {"resource": "image", "prompt": "=Draw {{ $json.name }}"}
IMAGE_URL = IMAGE | {"responseFormat": "imageUrl"}
CHAT_OPTIONS = {"frequency_penalty": 1, "presence_penalty": -1, "n": 2, "topP": 0.5, "temperature": "={{ 1 / 4 }}"}
# The version and the parameters of each old node.
EQUAL_CASES = {
    "chat_defaults": (1, CHAT),
    "chat_options": (1, CHAT | {"model": "=tiny-{{ $json.name }}", "options": CHAT_OPTIONS}),
    "chat_whole_response": (1.1, CHAT | {"chatModel": "tiny", "simplifyOutput": False}),
    "moderation": (1, MODERATION),
    "moderation_stable": (1.1, MODERATION | {"model": "text-moderation-stable"}),
    "image_urls": (1, IMAGE_URL | {"options": {"n": 2, "size": "512x512"}}),
    "image_style": (1, IMAGE_URL | {"model": "dall-e-3", "options": {"quality": "hd", "style": "natural"}}),
    "image_hidden_options": (1.1, IMAGE_URL | {"imageModel": "dall-e-3", "options": {"size": "1792x1024"}}),
}
CASES = EQUAL_CASES | {"token_limit": (1, CHAT | {"options": {"maxTokens": 5}}), "image_file": (1, IMAGE)}


def respond_with_request(call):
    body = json.loads(call.exchange.body)
    request = {"path": call.exchange.target, "authorization": call.exchange.headers["authorization"], "body": body}
    entry = {"message": {"role": "assistant", "content": request}, "b64_json": base64.b64encode(b"image").decode()}
    entries = [entry | {"index": index} for index in range(body.get("n", 1))]
    call.reply(httpx.Response(200, json={"choices": entries, "data": entries, "results": entries}))


@pytest.fixture(scope="module")
def outputs(rest_client):
    with start_proxy() as mock:
        mock.set_default_action(respond_with_request)
        data = {"apiKey": "unused", "url": f"{mock.url}/v1", "header": False}
        created = rest_client.create_credential("openAiApi", data)
        credentials = {"openAiApi": {"id": created["id"], "name": created["name"]}}
        cases = {
            key: Case(build_node("Node", "openAi", version, parameters, credentials=credentials))
            for key, (version, parameters) in CASES.items()
        }
        try:
            return run_cases(rest_client, [build_items_node("Items", [{"name": "a"}, {"name": "b"}])], cases)
        finally:
            rest_client.request_public_api("DELETE", f"/credentials/{created['id']}")


@pytest.mark.parametrize("key", EQUAL_CASES)
def test_upgraded_openai_node_on_n8n_sends_same_requests_and_outputs_same_items(key, outputs):
    old, new = outputs[key]
    assert [item["json"] for item in new] == [item["json"] for item in old]
    # The old node links no item to its input if a request has several results.
    assert [item["pairedItem"]["item"] for item in new] == ([0, 1] if len(old) == 2 else [0, 0, 1, 1])


def test_upgraded_openai_node_on_n8n_renames_token_limit(outputs):
    old, new = (items[0]["json"]["message"]["content"]["body"] for items in outputs["token_limit"])
    assert (old.pop("max_tokens"), new.pop("max_completion_tokens"), new) == (5, 5, old)


def test_upgraded_openai_node_on_n8n_outputs_same_image_files(outputs):
    old, new = ([item["binary"]["data"] | {"id": None} for item in items] for items in outputs["image_file"])
    assert len(old) == 2
    assert new == old
