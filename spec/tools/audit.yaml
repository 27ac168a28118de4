title: Auditing
tools:
  - name: audit_workflows
    description: >-
      Review all workflows, worst first: errors, broken references, secrets, SQL injection, open webhooks, what n8n 3
      removes.
    risk: read
    handler: audit.audit_workflows
    input:
      name: {maxLength: 1000, doc: "Only workflows whose name has all of these words, in any case."}
      workflowIds: {items: {}, maxItems: 1000, doc: Only these workflows.}
    output:
      audited: {type: integer, required: true, doc: How many workflows were audited.}
      notAudited: {type: integer, required: true, doc: "How many are not \"Available in MCP\", and were left out."}
      findings:
        required: true
        doc: One entry for each check that found something, the most harmful first.
        items:
          name: AuditGroup
          fields:
            check: {required: true, doc: "The [check](../guides/operations/audit.md#checks)."}
            count: {type: integer, required: true, doc: "How many workflows it affects, listed or not."}
            fix: {required: true, doc: The remedy.}
            workflows:
              required: true
              doc: As many as fit, the published ones first.
              items:
                name: AuditedWorkflow
                fields:
                  id: {required: true, doc: The workflow's id.}
                  name: {required: true, doc: Its name.}
                  detail: {required: true, doc: Its first finding.}
                  nodes: {items: {}, doc: Up to five affected nodes.}
                  moreNodes: {type: integer, doc: How many other nodes are affected.}
                  draftOnly: {type: boolean, doc: Present if no published version is affected.}
      note: {doc: What was not checked or not listed.}
    notes:
      - The reply is at most 4,000 bytes. See [Auditing an instance](../guides/operations/audit.md).
