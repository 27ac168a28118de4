title: Usages
tools:
  - name: find_usages
    description: >-
      Who uses a node type, credential, sub-workflow, data table or text: the workflows and nodes that match every
      filter given, across the instance.
    risk: read
    handler: usages.find_usages
    truncationHint: Add a filter.
    input:
      nodeType: {description: slack or n8n-nodes-base.slack, doc: "A full type, or a short one such as `slack`, which also finds its tool form."}
      credentialId: {doc: Nodes that have this credential.}
      workflowId: {description: Finds its callers., doc: "Also the workflows that have it as their error workflow."}
      dataTableId: {doc: "Nodes that choose this table, by id or by name."}
      text: {maxLength: 1000, description: "Part of a node's name, notes or parameter values.", doc: "Part of a node's name, notes or parameter values, in any case. Secrets are not searched."}
      name: {description: Part of the workflow's name., doc: "Part of the workflow's name, in any case. It narrows the other filters."}
      limit: {type: integer, minimum: 1, default: 200, doc: How many workflows to return.}
    output:
      matches:
        required: true
        doc: The workflows, the last saved first.
        items:
          name: UsingWorkflow
          fields:
            workflowId: {required: true, doc: The workflow's id.}
            name: {required: true, doc: Its name.}
            published: {type: boolean, required: true, doc: Whether it is published.}
            matchedText: {items: {}, doc: "With `text`, the first occurrence in each node, in context. Equal ones are listed once."}
            nodes: {required: true, items: {}, doc: The names of the nodes that match.}
            asErrorWorkflow: {type: boolean, doc: Present if its error workflow is the one asked for.}
            draftOnly: {items: {}, doc: Those of `nodes` that match in the draft but not in the published version.}
            publishedOnly: {items: {}, doc: Those that match in the published version but not in the draft.}
            disabled: {items: {}, doc: Those that are disabled.}
      count: {type: integer, required: true, doc: "The number of workflows that match, whatever the limit."}
      notSearched: {type: integer, required: true, doc: "How many workflows are not \"Available in MCP\", and were left out."}
      indexAgeSeconds: {type: integer, required: true, doc: How long ago n8n's workflows were listed.}
      note: {doc: "Present if an expression chooses a workflow or table somewhere, so that the list may be short, if `nodeType` is no known type, or if n8n (from 2.46) counts agents or hidden resources that are related to the id."}
    notes:
      - It searches drafts and published versions, but no archived workflow. See [the workflow index](../internals/workflow-index.md).

  - name: replace_in_workflows
    deniedWith: [update_workflow]
    description: >-
      Replace literal text in node parameters across workflows. dryRun shows each match. Only drafts change, unless
      publish, which also hotfixes the published ones.
    risk: write
    handler: building.replace.replace_in_workflows
    truncationHint: Every workflow was processed. get_workflow_history has the previous versions; narrow a dry run with `name`.
    input:
      find: {required: true, minLength: 1, doc: "The text, in exactly this case. Keys, node names and secrets are not searched."}
      replace: {required: true, doc: Its replacement. It may be empty.}
      name: {description: Part of the workflow's name., doc: "Part of the workflow's name, in any case."}
      workflowIds: {items: {}, doc: Only these workflows.}
      nodeType: {doc: "Only nodes of this type, written as for find_usages."}
      publish: {type: boolean, doc: Also fix and publish the published version of each workflow that has one.}
    output:
      count: {type: integer, required: true, doc: "How many workflows were changed, or would be in a dry run."}
      changed:
        required: true
        doc: Those workflows, by name.
        items:
          name: ChangedWorkflow
          fields:
            workflowId: {required: true, doc: The workflow's id.}
            name: {required: true, doc: Its name.}
            published: {type: boolean, doc: Present if the change is published.}
            matches: {items: {}, doc: "In a dry run, each match as `node > parameter > text`."}
            matchCount: {type: integer, doc: "How many matches were replaced, if more than one."}
            previousVersionId: {doc: The draft before this call.}
            previousActiveVersionId: {doc: "The version that was published before, if the draft differed from it."}
            note: {doc: The warnings of its save and publish.}
      skipped: &unchanged
        doc: The workflows that were left as they were.
        items:
          name: UnchangedWorkflow
          fields:
            workflowId: {required: true, doc: The workflow's id.}
            name: {required: true, doc: "Its name, or empty if it could not be read."}
            reason: {required: true, doc: The cause and the next step.}
      failed: {<<: *unchanged, doc: "The workflows whose publish failed or whose response was lost. `reason` gives their state."}
      notSearched: {type: integer, doc: "How many workflows are not \"Available in MCP\", and were left out."}
      undo: {doc: The calls that undo a change.}
      note: {doc: "Says so if published versions keep the old text, or if the call stopped early."}
      dryRun: {type: boolean, doc: True when nothing was changed.}
    notes:
      - See [Changing production](../guides/workflows/production-changes.md#replace-text-across-workflows).
