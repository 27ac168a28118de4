"""Tests of when the workflow index sends requests to n8n, mostly on instances with several pages of workflows."""

import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest

from n8nwright.common.connection import InstanceConfig
from n8nwright.n8n.api.workflow_listing import iter_workflow_pages
from n8nwright.n8n.client import N8nClient
from n8nwright.services.access.policy import AccessPolicy
from tests.support.mcp_client import build_environment, start_server
from tests.support.rest_client import build_node, wait_until
from tests.support.servers.large_instance_mock import start_large_instance_mock


def start_indexed_server(n8n, cache_directory, login=False):
    return start_server(build_environment(n8n, login, N8NWRIGHT_CACHE_DIR=str(cache_directory)))


def search_workflow_ids(agent, query, **arguments):
    reply = agent.call("search_workflows", query=query, **arguments)
    return [workflow["id"] for workflow in reply["data"]]


def find_usage_workflow_ids(agent, text):
    return [usage["workflowId"] for usage in agent.call("find_usages", text=text)["matches"]]


def wait_for_descriptions(agent):
    wait_until(lambda: "note" not in agent.call("search_workflows", limit=1))


def backdate_index(cache_directory, seconds):
    [file] = cache_directory.rglob("index.sqlite")
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE metadata SET value = value - ? WHERE name = 'listed_at'", [seconds])


@pytest.mark.parametrize("login", [False, True])
def test_index_large_instance_refreshes_only_when_stale_or_without_match(tmp_path, login):
    with start_large_instance_mock(260) as n8n:
        for number in range(100, 140):
            n8n.save(f"w{number:04}", name="Old invoices", isArchived=True)
        n8n.save("w0259", name="Send Invoices")
        with start_indexed_server(n8n, tmp_path, login) as agent:
            assert search_workflow_ids(agent, "INVO") == ["w0259"]
            assert agent.call("search_workflows", limit=5)["count"] == 220
        n8n.pop_request_summary()

        with start_indexed_server(n8n, tmp_path, login) as agent:
            assert search_workflow_ids(agent, "about 259.") == ["w0259"]
            assert n8n.pop_request_summary() == (0, [])

            n8n.save("w0007", description="Invoices too")
            del n8n.workflows["w0008"]
            backdate_index(tmp_path, 5)
            reply = agent.call("search_workflows", query="invo")
            assert (reply["count"], reply["indexAgeSeconds"] >= 5) == (1, True)
            backdate_index(tmp_path, 26)
            reply = agent.call("search_workflows", query="invo")
            assert (reply["count"], reply["indexAgeSeconds"]) == (2, 0)
            assert n8n.pop_request_summary() == (0 if login else 2, ["w0007"])

            n8n.add(900)
            assert find_usage_workflow_ids(agent, "mark-900.") == search_workflow_ids(agent, "about 900.") == ["w0900"]
            assert n8n.pop_request_summary()[1] in (["w0900"], ["w0900"] * 2)
            assert find_usage_workflow_ids(agent, "mark-8.") == []

            n8n.pop_request_summary()
            agent.call("archive_workflow", workflowId="w0259")
            assert search_workflow_ids(agent, "invo") == ["w0007"]
            assert n8n.pop_request_summary()[0] == 0


@pytest.mark.parametrize("login", [False, True])
def test_index_workflow_restricted_after_listing_is_excluded(tmp_path, login):
    with start_large_instance_mock(260) as n8n, start_indexed_server(n8n, tmp_path, login) as agent:
        assert find_usage_workflow_ids(agent, "mark-25.") == ["w0025"]
        n8n.save("w0025", settings={"availableInMCP": False})
        assert find_usage_workflow_ids(agent, "mark-25.") == []
        assert agent.call("find_usages", nodeType="set")["count"] == 259
        n8n.save("w0026", settings={"availableInMCP": False})
        assert agent.call("find_usages", nodeType="set")["count"] == 258
        assert len(find_usage_workflow_ids(agent, "mark-10")) == 11
        n8n.save("w0105", settings={"availableInMCP": False})
        assert len(find_usage_workflow_ids(agent, "mark-10")) == 10


def test_index_with_earlier_format_is_deleted_and_rebuilt_without_secrets(tmp_path):
    secret = "q7zk29flm4xw81rt5vb3"
    sticky_note = build_node("Note", "stickyNote", 1, {"content": f"**API key:** {secret}"})
    with start_large_instance_mock(3) as n8n:
        n8n.save("w0001", nodes=[sticky_note])
        with start_indexed_server(n8n, tmp_path) as agent:
            assert find_usage_workflow_ids(agent, "api key") == ["w0001"]
        [index_file] = tmp_path.rglob("index.sqlite")
        outdated_directory = index_file.parent.rename(index_file.parent.with_name("0a" * 12))
        with closing(sqlite3.connect(outdated_directory / "index.sqlite")) as database, database:
            database.execute("UPDATE texts SET text = ?", [secret])
        with start_indexed_server(n8n, tmp_path) as agent:
            assert find_usage_workflow_ids(agent, "api key") == ["w0001"]
            assert find_usage_workflow_ids(agent, secret[:8]) == []
    assert not [file for file in tmp_path.rglob("*") if file.is_file() and secret.encode() in file.read_bytes()]


def test_index_while_loading_descriptions_matches_names_and_reads_each_once(tmp_path):
    with start_large_instance_mock(260) as n8n:
        released, get_action = threading.Event(), n8n.proxy.select_action

        def block_single_reads(exchange):
            if "/workflows/" in exchange.target:
                released.wait()
            return get_action(exchange)

        n8n.proxy.select_action = block_single_reads
        with start_indexed_server(n8n, tmp_path) as agent:
            reply = agent.call("search_workflows", query="workflow 259")
            released.set()
            assert "260 are not read yet" in reply["note"]
            assert [(workflow["id"], workflow["description"]) for workflow in reply["data"]] == [("w0259", None)]
            wait_for_descriptions(agent)
            assert n8n.pop_request_summary()[1] == sorted(n8n.workflows)
        assert n8n.pop_request_summary() == (0, [])


def test_index_single_page_refreshes_every_call_and_tolerates_unusable_file(tmp_path):
    with start_large_instance_mock(3) as n8n:
        with start_indexed_server(n8n, tmp_path) as agent:
            assert len(search_workflow_ids(agent, "about")) == 3
            n8n.add(3)
            n8n.pop_request_summary()
            assert len(search_workflow_ids(agent, "about")) == 4
            assert n8n.pop_request_summary() == (1, ["w0003"])
        [file] = tmp_path.rglob("index.sqlite")
        for corrupt_file in (lambda: file.write_bytes(b"no database" * 999), lambda: (file.unlink(), file.mkdir())):
            corrupt_file()
            with start_indexed_server(n8n, tmp_path) as agent:
                assert find_usage_workflow_ids(agent, "mark-3.") == ["w0003"]


def test_index_refresh_downloads_only_changed_pages_and_missing_workflows(tmp_path):
    def refresh_index(agent):
        n8n.pop_request_summary()
        assert find_usage_workflow_ids(agent, "nowhere") == []
        return [
            exchange.status for exchange in n8n.proxy.find_requests("GET", "/workflows?")
        ], n8n.pop_request_summary()[1]

    with start_large_instance_mock(260) as n8n, start_indexed_server(n8n, tmp_path) as agent:
        assert refresh_index(agent) == ([200, 200], [])
        assert refresh_index(agent) == ([304, 304], [])
        n8n.save("w0259", settings={"availableInMCP": False})
        assert refresh_index(agent) == ([304, 200], [])
        assert agent.call("find_usages", nodeType="set")["count"] == 259

        [file] = tmp_path.rglob("index.sqlite")
        with closing(sqlite3.connect(file)) as database, database:
            database.execute("DELETE FROM workflows WHERE id = 'w0003'")
        assert refresh_index(agent) == ([304, 304], ["w0003"])
        assert find_usage_workflow_ids(agent, "mark-3.") == ["w0003"]


@pytest.mark.parametrize(("step", "expected_page_count", "expected_read_count"), [(1, 3, 1), (25, 1, 19), (100, 0, 8)])
def test_access_check_lists_many_workflows_and_fetches_few_individually(step, expected_page_count, expected_read_count):
    async def fetch_restricted_ids(n8n, ids):
        client = N8nClient(InstanceConfig(n8n.url, n8n.api_key))
        restricted = await AccessPolicy(client).find_restricted_ids([*ids, "deleted"])
        await client.close()
        return restricted

    with start_large_instance_mock(700) as n8n:
        ids = list(n8n.workflows)[::step]
        for workflow_id in ids[::3]:
            n8n.save(workflow_id, settings={})
        assert asyncio.run(fetch_restricted_ids(n8n, ids)) == set(ids[::3])
        page_count, read_ids = n8n.pop_request_summary()
        assert (page_count, len(read_ids)) == (expected_page_count, expected_read_count)


@pytest.mark.parametrize("page_size", [50, 250])
def test_pagination_with_concurrent_deletions_skips_no_workflow(page_size):
    async def list_ids_while_deleting(n8n):
        client, ids = N8nClient(InstanceConfig(n8n.url, n8n.api_key)), []
        async for page in iter_workflow_pages(client, page_size=page_size):
            ids += [workflow["id"] for workflow in page]
            for workflow_id in list(n8n.workflows)[: page_size // 6]:
                del n8n.workflows[workflow_id]
        await client.close()
        return ids

    with start_large_instance_mock(700) as n8n:
        all_ids = list(n8n.workflows)
        assert asyncio.run(list_ids_while_deleting(n8n)) == all_ids


@pytest.mark.parametrize("can_list", [True, False])
def test_access_check_with_incomplete_published_list_reads_the_rest_and_stops_listing(can_list):
    async def check_twice(n8n, ids):
        client = N8nClient(InstanceConfig(n8n.url, n8n.api_key))
        results = [await AccessPolicy(client).find_restricted_ids(ids, expect_published=True) for _ in range(2)]
        await client.close()
        return results

    with start_large_instance_mock(40) as n8n:
        n8n.can_list = can_list
        for workflow_id in ("w0001", "w0030"):
            n8n.save(workflow_id, settings={})
        assert asyncio.run(check_twice(n8n, ["w0000", "w0001", "w0030", "w0031"])) == [{"w0001", "w0030"}] * 2
        assert n8n.pop_request_summary()[0] == 1
