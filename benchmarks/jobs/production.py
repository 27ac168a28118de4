"""The jobs that change published workflows."""

from random import Random

from benchmarks.jobs.job import Job
from benchmarks.jobs.searching import fetch_all_pages
from benchmarks.speed import inputs
from n8nwright.domain.workflow.model import index_nodes_by_name

OLD_PATH, NEW_PATH = "api.example.com/v1/", "api.example.com/v2/"
OLD_URL, NEW_URL = (f"https://{path}orders" for path in (OLD_PATH, NEW_PATH))
HTTP_NODE = "Step 1"


def build_api_workflow(random, url=OLD_URL):
    """Return an eight-node workflow whose node `HTTP_NODE` requests `url`."""
    steps = [("httpRequest", 4.2, {"url": url, "options": {}}), *(inputs.generate_set_step(random) for _ in range(6))]
    return inputs.build_linear_workflow(steps)


def create_published_workflow(instance, workflow):
    """Create and publish `workflow`, and return the stored workflow."""
    return instance.request_public_api("POST", f"/workflows/{instance.create_workflow(workflow)['id']}/activate")


def get_url(version):
    """Return the URL that `HTTP_NODE` requests in `version`."""
    return index_nodes_by_name(version)[HTTP_NODE]["parameters"]["url"]


def build_url_operation(node_name, url):
    """Return the operation that sets the URL of `node_name`."""
    return {"type": "setNodeParameter", "nodeName": node_name, "path": "/url", "value": url}


def find_new_urls(workflow):
    """Return the new URL of each node of `workflow` that has the old path, by node name."""
    urls = {node["name"]: node["parameters"].get("url", "") for node in workflow["nodes"]}
    return {name: url.replace(OLD_PATH, NEW_PATH) for name, url in urls.items() if OLD_PATH in url}


class Hotfix(Job):
    """Given a workflow ID, a node name and a URL, make that URL live. A colleague's draft stays and gets it too."""

    title = "Fix production beside a colleague's draft"
    fixed_target = 3, 3_000
    # Its every save of a published workflow publishes, so it cannot leave a draft unpublished.
    run_on_n8n_mcp = None

    def prepare(self):
        workflow = create_published_workflow(self.instance, build_api_workflow(Random(0)))
        self.id, workflow["nodes"][-1]["notes"] = workflow["id"], "unfinished"
        body = {key: workflow[key] for key in ("nodes", "connections")}
        self.instance.request_editor_api("PATCH", f"/workflows/{self.id}", body)

    async def run_on_n8nwright(self, meter):
        operations = [build_url_operation(HTTP_NODE, NEW_URL)]
        await meter("update_workflow", workflowId=self.id, operations=operations, target="published")

    async def run_on_built_in(self, meter):
        operations = [build_url_operation(HTTP_NODE, NEW_URL)]
        workflow = (await meter("get_workflow_details", workflowId=self.id))["workflow"]
        await meter("restore_workflow_version", workflowId=self.id, versionId=workflow["activeVersionId"])
        await meter("update_workflow", workflowId=self.id, operations=operations)
        await meter("publish_workflow", workflowId=self.id)
        await meter("restore_workflow_version", workflowId=self.id, versionId=workflow["versionId"])
        await meter("update_workflow", workflowId=self.id, operations=operations)

    def is_correct(self, _):
        draft = self.instance.request_public_api("GET", f"/workflows/{self.id}")
        states = [(get_url(version), version["nodes"][-1].get("notes")) for version in (draft, draft["activeVersion"])]
        return states == [(NEW_URL, "unfinished"), (NEW_URL, None)]


class BulkReplace(Job):
    """Given two API paths, move the workflows that use the old one. They are 10 of 20, and are published."""

    title = "Move ten published workflows to a new API path"
    fixed_target = 3, 3_000

    def __init__(self, instance):
        super().__init__(instance)
        random = Random(0)
        self.workflows = [create_published_workflow(instance, build_api_workflow(random)) for _ in range(10)]
        for _ in range(10):
            instance.create_workflow(build_api_workflow(random, "https://other.example.com/"))

    def prepare(self):
        for workflow in self.workflows:
            self.instance.save_workflow(workflow)

    async def run_on_n8nwright(self, meter):
        for is_dry_run in (True, False):
            await meter("replace_in_workflows", find=OLD_PATH, replace=NEW_PATH, publish=True, dryRun=is_dry_run)

    async def run_on_built_in(self, meter):
        for entry in (await meter("search_workflows"))["data"]:
            if urls := find_new_urls((await meter("get_workflow_details", workflowId=entry["id"]))["workflow"]):
                operations = [build_url_operation(name, url) for name, url in urls.items()]
                await meter("update_workflow", workflowId=entry["id"], operations=operations)
                await meter("publish_workflow", workflowId=entry["id"])

    async def run_on_n8n_mcp(self, meter):
        for entry in await fetch_all_pages(meter, "n8n_list_workflows", "workflows"):
            if urls := find_new_urls((await meter("n8n_get_workflow", id=entry["id"]))["data"]):
                operations = [
                    {"type": "updateNode", "nodeName": name, "updates": {"parameters.url": url}}
                    for name, url in urls.items()
                ]
                await meter("n8n_update_partial_workflow", id=entry["id"], operations=operations)

    def is_correct(self, _):
        stored = [self.instance.request_public_api("GET", f"/workflows/{entry['id']}") for entry in self.workflows]
        return {get_url(workflow["activeVersion"]) for workflow in stored} == {NEW_URL}
