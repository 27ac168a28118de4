title: History and undo
shared:
  workflowId: &workflowId {required: true, doc: The workflow's id.}
  success: &success {type: boolean, required: true, doc: Whether it worked.}
  error: &error {doc: Why the call failed.}
  failure: &failure {success: false, workflowId: $workflowId, error: $error}
tools:
  - name: get_workflow_history
    description: List a workflow's saved versions, newest first.
    since: 2.41.1
    risk: read
    handler: history.get_workflow_history
    failure: {<<: *failure, versions: [], count: 0}
    input:
      workflowId: *workflowId
      limit: {type: integer, minimum: 1, maximum: 50, default: 50, doc: How many to return.}
      offset: {type: integer, minimum: 0, default: 0, doc: How many to skip.}
    output:
      success: *success
      workflowId: *workflowId
      versions:
        required: true
        doc: The versions that n8n has not pruned.
        items:
          name: SavedVersion
          fields:
            versionId: {required: true, doc: Its id.}
            createdAt: {required: true, doc: ISO time of the save.}
            authors: {required: true, doc: Who saved it.}
            name: {doc: "Its name, if it was given one."}
            description: {doc: "Its description, if it was given one."}
            isDraft: {type: boolean, doc: True for the present draft.}
            isPublished: {type: boolean, doc: True for the version that is published.}
      count: {type: integer, required: true, doc: How many are on this page.}
      nextOffset: {type: integer, doc: "The `offset` of the next page, if there is one."}
      error: *error
    notes:
      - On an n8n whose public API lists no versions (2.27.4 is one), this needs the editor login.

  - name: get_workflow_version
    deniedWith: [get_workflow_details]
    description: Read one saved version of a workflow.
    since: 2.41.1
    listed: false
    risk: read
    handler: history.get_workflow_version
    failure: *failure
    truncationHint: Use get_workflow_details with `versionId` and `nodeNames`.
    input:
      workflowId: *workflowId
      versionId: {required: true, doc: From get_workflow_history.}
    output:
      success: *success
      workflowId: *workflowId
      versionId: {required: true, doc: Its id.}
      authors: {required: true, nullable: true, doc: Who saved it.}
      name: {required: true, nullable: true, doc: "Its name, if it was given one."}
      description: {required: true, nullable: true, doc: "Its description, if it was given one."}
      createdAt: {required: true, nullable: true, doc: ISO time of the save.}
      updatedAt: {required: true, nullable: true, doc: ISO time of the last change to its name or description.}
      nodes: {required: true, items: {type: object}, doc: Its nodes.}
      connections: {required: true, type: object, doc: "Its connections, by source node."}
      nodeGroups: {required: true, items: {type: object}, doc: Its node groups.}
      error: *error
    notes:
      - It is not in the tool list, and exists for programs written for n8n's own server. get_workflow_details takes a `versionId`.

  - name: get_workflow_versions_diff
    description: >-
      What changed between two versions, by node and parameter path. With no versions given, what publishing the draft
      would change.
    since: 2.41.1
    risk: read
    handler: history.get_workflow_versions_diff
    truncationHint: Compare versions that are closer together, or read single nodes with get_workflow_details.
    input:
      workflowId: *workflowId
      fromVersionId: {description: "Default: the published version."}
      toVersionId: {description: "Default: the draft."}
    output:
      success: *success
      workflowId: *workflowId
      fromVersionId: {required: true, nullable: true, doc: The earlier version. Null if the workflow is not published.}
      toVersionId: {required: true, doc: The later version.}
      nodesAdded: {items: {type: object}, doc: Each with `name` and `type`.}
      nodesRemoved: {items: {type: object}, doc: Each with `name` and `type`.}
      nodesRenamed: {items: {type: object}, doc: Each with `from` and `to`.}
      nodesChanged: {items: {type: object}, doc: "Each `node` with its `changes`: `path`, `from` and `to`. Of a long text, only the changed stretches."}
      nodesMoved: {type: integer, doc: How many have another position.}
      linksAdded: {items: {}, doc: Written as in the outline view.}
      linksRemoved: {items: {}, doc: Written as in the outline view.}
      workflowChanged: {items: {type: object}, doc: Changes to the node groups.}
      note: {doc: Says so when nothing differs.}
    notes:
      - Parts with no change are left out.

  - name: restore_workflow_version
    description: >-
      Undo: put a saved version's nodes and links in the draft. Pass an edit's previousVersionId. Name, description,
      settings and tags are not versioned and stay.
    since: 2.41.1
    risk: write
    idempotent: true
    handler: history.restore_workflow_version
    failure: *failure
    input:
      workflowId: *workflowId
      versionId: {required: true, doc: "From get_workflow_history, or the `previousVersionId` of an edit."}
      publish: {type: boolean, description: Also make the result live.}
    output:
      success: *success
      workflowId: *workflowId
      newVersionId: {required: true, doc: The draft now.}
      previousVersionId: {required: true, doc: The draft before this call. Restore it to redo.}
      activeVersionId: {doc: "With `publish`, the version that is now published."}
      note: {doc: "Says so when the draft was the same already, another save was replaced, or others' changes are pending. Also a publish's warnings."}
      diff: {type: object, doc: "On a dry run, what would change."}
      error: *error
    notes:
      - The restored draft is a new version, so no history is lost.
      - A node that an edit removed comes back with its pin data and static data.
      - "An n8n that cannot save a draft for an API key (2.27.4 is one) needs the editor login to restore a published workflow, or `publish: true`."
