"""Tests of truncating replies to the size limit."""

import random

import pytest

from n8nwright.common import truncation
from n8nwright.common.truncation import estimate_json_size, get_json_size
from n8nwright.limits import MAX_REPLY_BYTES
from n8nwright.server.response_limit import truncate_response


def generate_json(rng, size, depth=0):
    """Return a random JSON value of about `size` characters."""
    json_type = rng.choice(["text"] if size < 40 or depth > 5 else ["text", "list", "object"])
    if json_type == "text":
        return rng.choice('a表"\n\x01😀') * size
    count = rng.choice([1, 2, 7, min(size // 20, 2000)])
    parts = [generate_json(rng, size // count, depth + 1) for _ in range(count)]
    return (
        parts
        if json_type == "list"
        else {f"{rng.choice(['k', '表' * 40])}{index}": part for index, part in enumerate(parts)}
    )


@pytest.mark.parametrize("seed", range(40))
def test_truncation_any_reply_fits_and_keeps_error_and_small_fields(seed):
    rng = random.Random(seed)
    reply = {
        "data": generate_json(rng, 200_000),
        "more": generate_json(rng, rng.choice([10, 100_000])),
        "count": 7,
        "error": "x" * 5000,
    }
    truncated = truncate_response(reply, "Ask for less.")
    assert get_json_size(truncated) <= MAX_REPLY_BYTES
    assert (truncated["error"], truncated["count"], type(truncated["data"])) == (reply["error"], 7, type(reply["data"]))
    assert "Ask for less." in truncated["truncated"]


def test_truncation_list_keeps_whole_items_and_drops_cursor():
    items = [{"id": index, "text": "x" * 1000} for index in range(200)]
    truncated = truncate_response({"data": items, "nextCursor": "abc"}, "")
    assert len(truncated["data"]) > 40
    assert truncated["data"] == items[: len(truncated["data"])]
    assert "nextCursor" not in truncated


def test_truncation_long_multibyte_message_stays_within_45000_bytes():
    reply = {"😀" * 300: "x" * 50_000, "truncated": "😀" * 1_000}
    assert get_json_size(truncate_response(reply, "Ask for less.")) <= 45_000


def test_truncation_shortened_page_drops_next_offset():
    truncated = truncate_response(
        {"code": "x" * 50_000, "nextOffset": 777, "truncated": "Use offset 777."}, "Ask for less."
    )
    assert "777" not in truncated["truncated"]
    assert "nextOffset" not in truncated


@pytest.mark.parametrize("seed", range(10))
def test_size_estimate_is_lower_bound(seed):
    value = [generate_json(random.Random(seed), 5_000), 0, None, [], {}, {"": ""}]
    assert 0 < estimate_json_size(value) <= get_json_size(value)


def test_truncation_of_large_reply_serializes_only_small_parts(monkeypatch):
    sizes, to_json = [], truncation.to_json
    monkeypatch.setattr(truncation, "to_json", lambda value: sizes.append(len(content := to_json(value))) or content)
    reply = truncate_response({"data": {"runs": [{"items": [{"text": "x" * 1_000}] * 5_000}]}}, "")
    assert len(reply["data"]["runs"][0]["items"]) > 30
    assert max(sizes) < 2 * MAX_REPLY_BYTES
