title: MCP servers inside n8n
shared:
  server: &server {required: true, doc: The workflow that has the MCP Server Trigger.}
  url: &url {doc: "The production URL. It ends in `/sse` before version 2 of the trigger."}
  tools: &tools
    doc: What a client gets, unless `view` is `outline`. Where the server cannot be asked, it is worked out from the workflow, and `note` says so.
    items:
      name: ServedTool
      fields:
        name: {required: true, doc: The name that a client calls.}
        description: {doc: What a client is told about it.}
        inputSchema: {type: object, required: true, doc: Its arguments.}
  view: &view {enum: [full, outline], default: full, doc: "`outline` replaces `tools` with one line a tool."}
  outline: &outline {doc: "The `outline` view: each tool's signature, such as `find_vans(depot, limit?: number)`, and its sub-workflow's id."}
  findings: &findings
    required: true
    doc: Errors first. See [the codes](findings.md).
    items:
      name: ServerFinding
      fields:
        code: {required: true, doc: A stable code.}
        severity: {required: true, enum: [error, warning, setup], doc: As in validation.}
        nodeName: {doc: "The node to change. For a problem in a sub-workflow, the tool that calls it."}
        message: {required: true, doc: The problem and its fix.}
  note: &note {doc: Anything else to know.}
tools:
  - name: create_mcp_server
    description: >-
      Build an MCP Server Trigger workflow. A new one needs name, path and tools. Give each tool one of workflowCode,
      workflowId, http, code or node. With publish, it and its sub-workflows go live.
    risk: write
    handler: mcp_servers.create.create_mcp_server
    truncationHint: call_mcp_tool lists the tools.
    input:
      name: {minLength: 1, maxLength: 128, doc: The workflow's name. A new server needs it.}
      path: {maxLength: 200, description: "URL path after /mcp/", doc: A new server needs it.}
      tools:
        minItems: 1
        doc: The tools. A new server needs them.
        items:
          name: ToolDefinition
          fields:
            name: {required: true, minLength: 1, doc: "Made into a distinct name of at most 64 ASCII letters, digits, `_` and `-`."}
            description: {required: true, minLength: 1, doc: When a model should use it.}
            arguments:
              doc: What the model fills in.
              items:
                name: ArgumentDefinition
                fields:
                  key: {required: true, doc: "1 to 64 ASCII letters, digits, `_` or `-`."}
                  description: {doc: What the model is told about it.}
                  type: {enum: [string, number, boolean, json], doc: "Left out, it is that of the sub-workflow's input or of `default`, and else string."}
                  default: {type: any, description: Makes it optional.}
            fixed: {type: object, description: "Values by key, hidden from clients: API key, tenant."}
            workflowCode:
              description: >-
                Several steps, as SDK code: export default workflow('id','Name').add(input).to(a). input is a predefined trigger
                'Input' that outputs the keys. Returns the last node's items.
              doc: It becomes a sub-workflow, as with create_workflow_from_code, which must be enabled.
            workflowId: {description: Sub-workflow whose inputs are the keys.}
            http:
              name: HttpBacking
              description: "{key} slots in url and headers. Other keys go in the query, or the JSON body of POST, PUT, PATCH."
              fields:
                method: {doc: The default is GET.}
                url: {required: true, doc: Only a fixed value can fill a slot in the host.}
                headers: {values: {}, doc: Header values by name.}
            code: {description: "JavaScript that reads query.KEY and returns the result."}
            node:
              name: NodeBacking
              description: "An app node, with {key} slots in its parameters."
              fields:
                type: {required: true, doc: "Such as `n8n-nodes-base.slack`, or its tool form `n8n-nodes-base.slackTool`."}
                typeVersion: {type: number, doc: The default is the editor's.}
                parameters: {type: object, doc: A key that no slot names sets the parameter of that name.}
                credentials: {type: object, listed: false, doc: As in workflow JSON.}
            credentialId: {doc: "For `http` or `node`: a credential of the project."}
      publish: {type: boolean, doc: "Publish the sub-workflows that were never published, then the server, and connect to it."}
      auth: {description: "bearer (default) or header: makes a token for the operator. Or a credential's id or name, or none."}
      projectId: {doc: From search_projects. The default is the user's personal project.}
      workflowId: {description: "An existing server: keeps its URL and token, and its tools unless given."}
      view: *view
    output:
      workflowId: {required: true, doc: The server's id.}
      url: *url
      published: {type: boolean, required: true, doc: Whether these tools are published.}
      tools: *tools
      outline: *outline
      subworkflowIds: {values: {}, doc: "By tool name, the sub-workflows made from `workflowCode`. The outline has them in its lines."}
      findings: *findings
      activeVersionId: {doc: "With `publish`, the version that is now published."}
      publishedSubworkflows: {items: {}, doc: The ids of the sub-workflows that this call published.}
      previousVersionId: {doc: "For an existing server, the version to restore to undo this. Absent if the call only published."}
      note: *note
    notes:
      - A failure undoes all that the call had done. The token is never in a reply. See [MCP servers inside n8n](../guides/workflows/mcp-servers.md).

  - name: check_mcp_server
    description: Find faults and risks in an MCP Server Trigger workflow, and list its tools.
    risk: read
    handler: mcp_servers.check.check_mcp_server
    truncationHint: Fix these and check again.
    input:
      workflowId: *server
      view: *view
    output:
      ok: {type: boolean, required: true, doc: True when there is no finding.}
      url: *url
      tools: *tools
      outline: *outline
      findings: *findings
      note: *note
    notes:
      - It connects and lists the tools, and calls none.

  - name: call_mcp_tool
    description: Call a tool of a published MCP Server Trigger workflow for real, as a client would. Without tool, list them.
    risk: write
    openWorld: true
    handler: mcp_servers.call.call_mcp_tool
    truncationHint: Have the tool return less.
    input:
      workflowId: *server
      tool: {doc: The tool's name.}
      arguments: {type: object, doc: The tool's arguments.}
      waitSeconds: {type: integer, minimum: 1, maximum: 3600, description: Default 45., doc: How long to wait for the result. The default is 45.}
    output:
      tools: {<<: *tools, doc: "Without `tool`: what a client gets."}
      result: {type: any, doc: "The tool's result: text, or the object or list that the text is as JSON."}
    notes:
      - A tool that fails gives a tool error. A call is sent once, and its outcome is unknown after `waitSeconds`.
      - If no working token is stored, the user is asked for it [outside the chat](../guides/safety/entering-secrets.md#the-token-of-an-mcp-server).
