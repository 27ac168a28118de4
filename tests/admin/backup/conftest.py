"""Fixtures that run `backup` and `apply` on an instance, isolated from other tests by a name prefix."""

import os
from contextlib import suppress

import pytest
from click.testing import CliRunner

from n8nwright.cli.main import cli
from tests.conftest import INSTANCE_POOL_KEY
from tests.support.instances import VERSIONS
from tests.support.mcp_client import build_environment
from tests.support.rest_client import RestClient, generate_unique_name, wait_until


class Operator:
    """A CLI user whose commands and helpers affect only the items whose names start with `prefix`."""

    def __init__(self, instance, rest_client, login, prefix):
        self.instance, self.rest_client, self.login, self.prefix = instance, rest_client, login, prefix

    def run(self, *arguments, exit_code=0, stdin=None, url=None):
        """Run a command with `--only`, assert its `exit_code` unless that is None, and return its output."""
        environment = build_environment(self.instance, self.login) | ({"N8N_URL": url} if url else {})
        arguments = [*map(os.fspath, arguments), "--only", f"{self.prefix}*"]
        result = CliRunner().invoke(cli, arguments, input=stdin, env=environment, catch_exceptions=False)
        assert exit_code in (None, result.exit_code), result.output
        return result.output

    def create_workflow(self, name, workflow, **options):
        """Create `workflow` under the prefixed `name`, and return its ID."""
        return self.rest_client.create_workflow({**workflow, "name": f"{self.prefix} {name}"}, **options)

    def create_table(self, name, columns, rows=()):
        """Create a data table under the prefixed `name`, and return its ID."""
        body = {
            "name": f"{self.prefix} {name}",
            "columns": [{"name": column_name, "type": column_type} for column_name, column_type in columns.items()],
        }
        table_id = self.rest_client.request_public_api("POST", "/data-tables", body)["id"]
        if rows:
            self.rest_client.request_public_api("POST", f"/data-tables/{table_id}/rows", {"data": rows})
        return table_id

    def list_items(self, resource):
        """Return the prefixed items of `resource`, oldest first."""
        items, query = [], {"limit": 250}
        while True:
            page = self.rest_client.request_public_api("GET", f"/{resource}", **query)
            items += [item for item in page["data"] if item["name"].startswith(self.prefix)]
            if not page["nextCursor"]:
                return sorted(items, key=lambda item: item["createdAt"])
            query["cursor"] = page["nextCursor"]

    def find_workflows(self, suffix):
        """Return the prefixed workflows whose names end with `suffix`."""
        return [
            self.rest_client.get_workflow(workflow["id"])
            for workflow in self.list_items("workflows")
            if workflow["name"].endswith(suffix)
        ]

    def delete_workflow(self, workflow):
        """Unpublish and delete `workflow`."""
        if workflow["activeVersionId"]:
            self.rest_client.request_public_api("POST", f"/workflows/{workflow['id']}/deactivate")

        def try_delete():
            with suppress(AssertionError):
                return self.rest_client.request_public_api("DELETE", f"/workflows/{workflow['id']}")

        wait_until(try_delete)

    def delete_all(self):
        """Delete all prefixed workflows, data tables and tags."""
        for workflow in self.list_items("workflows"):
            self.delete_workflow(workflow)
        for resource in ("data-tables", "tags"):
            for item in self.list_items(resource):
                self.rest_client.request_public_api("DELETE", f"/{resource}/{item['id']}")


@pytest.fixture(scope="session")
def get_rest_client():
    """Return a function that returns the cached REST client of an instance."""
    clients = {}
    return lambda instance: clients.get(instance) or clients.setdefault(instance, RestClient(instance))


@pytest.fixture
def create_operator(get_rest_client):
    """Yield a factory for operators that share one prefix, and delete their items afterwards."""
    operators, shared_prefix = [], generate_unique_name("b")

    def create_operator(instance, login, prefix=shared_prefix):
        operators.append(Operator(instance, get_rest_client(instance), login, prefix))
        return operators[-1]

    yield create_operator
    for created_operator in operators:
        created_operator.delete_all()


@pytest.fixture(params=["key", "login"])
def operator(request, create_operator, instance):
    """Return an operator for each authentication mode."""
    return create_operator(instance, request.param == "login")


@pytest.fixture
def key_operator(create_operator, newest_instance):
    """Return an operator on the newest instance that has only an API key."""
    return create_operator(newest_instance, False)


@pytest.fixture
def other_instance(pytestconfig, instance):
    """Return the instance of the other tested n8n version."""
    [other] = set(VERSIONS) - {instance.version}
    return pytestconfig.stash[INSTANCE_POOL_KEY].get(other)
