title: Workflows
shared:
  workflowId: &workflowId {required: true, doc: The workflow's id.}
  error: &error {doc: Why the call failed.}
  scopes: &scopes {items: {}, doc: The user's permissions on it. Only with the editor login.}
  canExecute: &canExecute {type: boolean, doc: Whether the user may run it. Only with the editor login.}
  createdAt: &createdAt {required: true, nullable: true, doc: ISO time of creation.}
  updatedAt: &updatedAt {required: true, nullable: true, doc: ISO time of the last save.}
tools:
  - name: search_workflows
    description: >-
      Find workflows by name, archived ones aside. Other tools reach only those with availableInMCP, which the user
      turns on in n8n. To search inside workflows, use find_usages.
    risk: read
    handler: workflows.search.search_workflows
    truncationHint: Narrow `query`, or change `sortBy`.
    input:
      query: {description: Part of a name or description.}
      projectId: {doc: Only workflows of this project.}
      limit: {type: integer, minimum: 1, maximum: 200, default: 200, doc: How many to return.}
      sortBy:
        enum: ["updatedAt:desc", "updatedAt:asc", "createdAt:desc", "createdAt:asc", "name:asc", "name:desc"]
        default: "updatedAt:desc"
        doc: The order.
      view: {enum: [full, outline], default: full, doc: "`outline` is one line a workflow: its id, name and state."}
    output:
      outline: {doc: The `outline` view.}
      data:
        doc: A preview of each match. Always present in the full view.
        items:
          name: WorkflowPreview
          fields:
            id: *workflowId
            name: {required: true, nullable: true, doc: Its name.}
            description: {required: true, nullable: true, doc: Its description.}
            active: {type: boolean, required: true, nullable: true, doc: Whether it is published.}
            createdAt: *createdAt
            updatedAt: *updatedAt
            triggerCount: {type: integer, required: true, nullable: true, doc: The number of active triggers.}
            scopes: *scopes
            canExecute: *canExecute
            availableInMCP: {type: boolean, required: true, doc: Whether "Available in MCP" is on.}
      count: {type: integer, required: true, doc: "The number of matches, whatever the limit."}
      indexAgeSeconds: {type: integer, required: true, doc: How long ago n8n's workflows were listed.}
      note: {doc: Present while descriptions are incomplete.}
    notes:
      - It lists every workflow that the user can see, with "Available in MCP" on or off.
      - Each word of `query` has to be in the name or the description, in any case. See [the workflow index](../internals/workflow-index.md).

  - name: get_workflow_details
    description: >-
      Read a workflow's draft. View "outline" is a line a node, with links. "parameters" adds all that they do: the
      shortest read to debug or edit from; narrow it with nodeNames. "full" also says how to trigger it; "code" is SDK
      code to rewrite or copy; "fields" lists what $json has at a node. A redaction mark that is written back keeps its secret.
    risk: read
    handler: workflows.details.get_workflow_details
    truncationHint: Use view "outline" for every name, then `nodeNames` for a few nodes at a time.
    input:
      workflowId: {required: true, description: Or its exact name.}
      view:
        enum: [full, outline, parameters, code, mermaid, fields]
        default: full
        doc: >-
          `outline` is one line a node with its links, `parameters` adds each node's version, parameters and settings
          without ids and positions, `code` is SDK code that creates the same graph, `mermaid` is
          a flowchart, and `fields` has the field names and types of each node's input.
      nodeNames: {items: {}, doc: "Only these nodes, and their outgoing connections."}
      versionId: {doc: A saved version to read in place of the draft.}
      offset: {type: integer, minimum: 0, default: 0, description: A reply's nextOffset., doc: "Where to go on in a view other than `full`, from `nextOffset`."}
    output:
      workflow:
        name: WorkflowDetails
        required: true
        doc: The workflow. Outside the full view, or with `nodeNames`, it has only `id`, `name`, `active`, `versionId` and what was asked for. The outline adds the description and the settings.
        fields:
          id: *workflowId
          name: {required: true, nullable: true, doc: Its name.}
          active: {type: boolean, required: true, doc: Whether it has a published version.}
          isArchived: {type: boolean, doc: Whether it is archived.}
          versionId: {required: true, doc: The version shown.}
          activeVersionId: {nullable: true, doc: The published version.}
          differsFromPublished: {type: boolean, doc: "In the outline of a published workflow: whether the graph shown is not the published one."}
          triggerCount: {type: integer, doc: The number of active triggers.}
          createdAt: {<<: *createdAt, required: false}
          updatedAt: {<<: *updatedAt, required: false}
          settings: {type: object, nullable: true, doc: Its settings.}
          connections: {type: object, doc: "The connections, by source node."}
          nodes: {items: {type: object}, doc: "The nodes, with the id and name of each credential."}
          activeVersion:
            name: ActiveVersion
            nullable: true
            doc: The published graph, or null.
            fields:
              sameAsDraft: {type: boolean, required: true, doc: "When true, the graph is not sent a second time."}
              nodes: {items: {type: object}, doc: The published nodes.}
              connections: {type: object, doc: The published connections.}
          tags:
            doc: Its tags.
            items: {name: Tag, fields: {id: {required: true}, name: {required: true}}}
          meta: {type: object, nullable: true, doc: n8n's own metadata.}
          parentFolderId: {nullable: true, doc: Its folder. Only with the editor login.}
          description: {doc: "Its description, if it has one."}
          scopes: *scopes
          canExecute: *canExecute
      triggerInfo: {doc: "In the full view: each trigger, its URL, and the inputs that execute_workflow takes for it."}
      outline: {doc: The `outline` view.}
      parameters: {doc: The `parameters` view.}
      code: {doc: The `code` view.}
      mermaid: {doc: The `mermaid` view.}
      fields: {doc: The `fields` view.}
      nextOffset: {type: integer, doc: "Present when the view is longer than one reply: the `offset` of its next part."}
      truncated: {}
    notes:
      - Secrets typed into parameters are replaced by a mark. Writing the mark back keeps the real value.

  - name: publish_workflow
    description: Make the draft, or a given version, live. Returns once its URLs answer.
    since: 2.12.0
    risk: write
    idempotent: true
    openWorld: true
    handler: workflows.lifecycle.publish_workflow
    failure: {success: false, workflowId: $workflowId, activeVersionId: null, error: $error}
    input:
      workflowId: *workflowId
      versionId: {doc: The version to publish. The default is the draft.}
    output:
      success: {type: boolean, required: true, doc: Whether it is published.}
      workflowId: *workflowId
      activeVersionId: {required: true, nullable: true, doc: The version that is now published.}
      urls: {items: {}, doc: The production URL of each trigger that has one.}
      warnings: {items: {}, doc: "Unconfirmed triggers, missing dependencies, and errors in other nodes."}
      error: *error
    notes:
      - A trigger that cannot fire, such as one with a bad cron rule, is refused. n8n would call that workflow active.
      - If the new version cannot start, the earlier one is published again. The error names the version that is live.
      - A draft that mixes this server's edits with someone else's is refused with their diff, unless `versionId` is given.

  - name: unpublish_workflow
    description: Take a workflow out of production.
    since: 2.12.0
    risk: write
    idempotent: true
    handler: workflows.lifecycle.unpublish_workflow
    failure: {success: false, workflowId: $workflowId, error: $error}
    input:
      workflowId: *workflowId
    output:
      success: {type: boolean, required: true, doc: Whether it is unpublished.}
      workflowId: *workflowId
      error: *error

  - name: archive_workflow
    description: Unpublish a workflow and hide it from lists. Nothing is deleted.
    since: 2.12.0
    risk: destructive
    idempotent: true
    handler: workflows.lifecycle.archive_workflow
    input:
      workflowId: *workflowId
    output:
      archived: {type: boolean, required: true, doc: Whether it is archived.}
      workflowId: *workflowId
      name: {required: true, doc: Its name.}
    notes:
      - A workflow that is archived already is left as it is.
