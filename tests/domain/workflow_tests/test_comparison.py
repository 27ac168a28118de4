"""Test the comparison of two runs of a case, and the summary of many."""

import base64
import uuid
from random import Random

import pytest

from n8nwright.common.truncation import get_json_size
from n8nwright.domain.workflow_tests.comparison import Change, compare_observations, mask_volatile_values
from n8nwright.services.workflow_tests.replay import ReplayedExecution
from n8nwright.services.workflow_tests.replay_summary import ReplaySummary


def build_observation(*bodies):
    return {
        "effects": {"Send": [{"body": body} for body in bodies]},
        "response": None,
        "outcome": {"status": "success"},
    }


def has_changed(first, second, draft):
    before = mask_volatile_values(build_observation(first), build_observation(second))
    return bool(compare_observations(before, build_observation(draft)))


@pytest.mark.parametrize(
    "generate_value",
    [
        Random.random,
        lambda random: f"order-{random.randrange(10**9)}.pdf",
        lambda random: f"id {uuid.UUID(int=random.getrandbits(128))}!",
        lambda random: f"token={random.randbytes(4).hex()}&page=1",
        lambda random: f"key {base64.b64encode(random.randbytes(18)).decode()} end",
        lambda random: f"at 2027-01-09T12:00:00.{random.randrange(1000):03}+01:00",
    ],
)
def test_compare_observations_with_volatile_value_finds_no_change(generate_value):
    random = Random(0)
    samples = [[generate_value(random) for _ in range(3)] for _ in range(200)]
    assert [sample for sample in samples if sample[0] != sample[1] and has_changed(*sample)] == []


@pytest.mark.parametrize(
    ("first", "second", "draft"),
    [
        ("Order 17 is paid", "Order 25 is paid", "Order 19 is open"),
        ("Order 17", "Order 25", "Order undefined"),
        ("2027-01-09T12:00:00Z", "2027-01-09T12:00:02Z", "1799496001"),
        ("2020-01-01T00:00:00Z", "2020-01-01T00:00:00Z", "2020-01-02T00:00:00Z"),
        (0.5, 0.7, None),
        (1, 1, True),
        ({"paid": 1}, {"paid": 1}, {"paid": True}),
    ],
)
def test_compare_observations_with_change_beside_volatile_value_finds_it(first, second, draft):
    assert has_changed(first, second, draft)


def test_compare_observations_with_removed_effect_reports_only_that():
    assert compare_observations(build_observation(1, 2, 3), build_observation(1, 3)) == [
        Change(("effects", "Send", 1), None)
    ]


def test_replay_summary_of_node_with_other_type_omits_its_parameters():
    before, after = (
        build_observation() | {"configuration": {"Agent": {"Tool": tool, "Model": {"parameters": tool["parameters"]}}}}
        for tool in ({"type": "old", "parameters": {"url": "a"}}, {"type": "new", "parameters": {"url": "b"}})
    )
    summary = ReplaySummary()
    summary.add_comparison(ReplayedExecution("1", before, after, compare_observations(before, after)))
    paths = {(change["nodeName"], change["path"]) for change in summary.build_report({})["changes"]}
    assert paths == {("Tool", "node.type"), ("Model", "node.parameters.url")}


def test_replay_summary_with_many_changes_stays_within_4_kb():
    summary = ReplaySummary()
    before, after = (build_observation({f"field{index}": "ü" * 500 + end for index in range(80)}) for end in "ab")
    for index in range(20):
        changes = compare_observations(before, after)
        summary.add_comparison(ReplayedExecution(str(index), before, after, changes, [], "ü" * 300 + str(index)))
    report = summary.build_report({"notRun": {"executionIds": [str(10**8 + index) for index in range(80)]}})
    assert get_json_size(report) <= 4_000
    assert (report["changedCount"], len(report["changes"]) + report["omittedChangeCount"]) == (20, 80)
    assert (report["changes"][0]["count"], report["changes"][0]["after"][-2:]) == (20, "üb")
