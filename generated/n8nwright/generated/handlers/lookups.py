"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import lookups as inputs
from n8nwright.generated.outputs import lookups as outputs
from n8nwright.tools import lookups
from n8nwright.tools.binding import Binding, Handler

search_projects: Handler[inputs.SearchProjectsInput, outputs.SearchProjectsOutput] = lookups.search_projects
search_folders: Handler[inputs.SearchFoldersInput, outputs.SearchFoldersOutput] = lookups.search_folders
list_credentials: Handler[inputs.ListCredentialsInput, outputs.ListCredentialsOutput] = lookups.list_credentials
create_credential: Handler[inputs.CreateCredentialInput, outputs.CreateCredentialOutput] = lookups.create_credential
list_workflow_tags: Handler[inputs.ListWorkflowTagsInput, outputs.ListWorkflowTagsOutput] = lookups.list_workflow_tags

BINDINGS: dict[str, Binding[Any, Any]] = {
    "search_projects": Binding(inputs.SearchProjectsInput, outputs.SearchProjectsOutput, search_projects),
    "search_folders": Binding(inputs.SearchFoldersInput, outputs.SearchFoldersOutput, search_folders),
    "list_credentials": Binding(inputs.ListCredentialsInput, outputs.ListCredentialsOutput, list_credentials),
    "create_credential": Binding(inputs.CreateCredentialInput, outputs.CreateCredentialOutput, create_credential),
    "list_workflow_tags": Binding(inputs.ListWorkflowTagsInput, outputs.ListWorkflowTagsOutput, list_workflow_tags),
}
