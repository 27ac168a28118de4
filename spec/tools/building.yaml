title: Building and editing
shared:
  skillsUsed: &skillsUsed {items: {}, listed: false, doc: "The n8n skills that the client used. n8n's own server reports these as telemetry; here they go nowhere."}
  name: &name {minLength: 1, maxLength: 128, doc: The workflow's name.}
  description: &description {maxLength: 255, doc: A sentence or two on what it does.}
  nodeName: &nodeName {required: true, doc: The node.}
  position: &position {items: {type: number}, minItems: 2, maxItems: 2, doc: "`[x, y]` on the canvas."}
  pointer: &pointer {required: true, description: "JSON Pointer into parameters: /options/timeout, /assignments/assignments/0/value", doc: "A JSON Pointer (RFC 6901) into the parameters, such as `/options/systemMessage`."}
  tagNames: &tagNames {required: true, items: {minLength: 1}, minItems: 1, doc: Tag names.}
  groupName: &groupName {required: true, doc: The group's name.}
  members: &members {items: {}, minItems: 1, doc: "The group's nodes: one connected section, entered at its first node and left at its last, without a trigger."}
  groupDescription: &groupDescription {maxLength: 255, doc: "Shown when the group is collapsed, in at most 145 characters."}
  link: &link
    source: {required: true, doc: The source node of the connection.}
    target: {required: true, doc: The node that it enters.}
    sourceIndex: {type: integer, minimum: 0, description: "Output, default 0. If: 0 true, 1 false. Loop Over Items: 0 done, 1 loop. An error output is last.", doc: The output. The default is 0.}
    targetIndex: {type: integer, minimum: 0, doc: The input. The default is 0.}
    connectionType: {description: "main (default), or ai_tool, ai_languageModel, ai_memory... with the sub-node as source."}
  findings: &findings
    items:
      name: ReportedFinding
      fields:
        code: {required: true, doc: A stable code.}
        message: {required: true, doc: The problem and its fix.}
        nodeName: {doc: The affected node.}
        parameterPath: {doc: The affected parameter.}
  setup: &setup {<<: *findings, doc: "Values left for the user to fill in: placeholders, credentials, unpicked documents."}
  test: &test {type: object, description: "Then run test_workflow with these arguments: cases, replay...", doc: "Arguments of test_workflow, which then runs on the saved draft, by default with the view `outline`. An empty object runs no test."}
  saved: &saved
    workflowId: {required: true, doc: The workflow's id.}
    name: {required: true, doc: Its name.}
    nodeCount: {type: integer, required: true, doc: How many nodes it has.}
    url: {required: true, doc: Where to open it in n8n.}
    autoAssignedCredentials:
      required: true
      doc: The credentials that were given to new nodes.
      items:
        name: AssignedCredential
        fields:
          nodeName: {required: true, doc: The node.}
          credentialName: {required: true, doc: The credential's name.}
          credentialType: {required: true, doc: Its type.}
    note: {doc: "Anything else to know, such as nodes that were given no credential."}
    test: {type: object, doc: "The reply of test_workflow. The draft is saved even if the test fails."}
tools:
  - name: validate_workflow
    description: Check workflow code without saving it (create_workflow_from_code does too), or a saved workflow against its recorded runs.
    since: 2.12.0
    risk: read
    offline: true
    handler: building.validate.validate_workflow
    truncationHint: Fix these and validate again.
    input:
      code: {doc: "The whole program, ending in `export default workflow(...)`, or workflow JSON. Required unless `workflowId` is given."}
      workflowId: {doc: "Instead of `code`, a saved workflow. Its draft is checked, with the [fields](../guides/workflows/validation.md#shapes-from-the-instance) of its recorded runs."}
    output:
      valid: {type: boolean, required: true, doc: False when the workflow cannot work.}
      nodeCount: {type: integer, doc: "How many nodes it has, when it is valid."}
      errors: {items: {}, doc: "When it is not valid: each error with its code, location and fix."}
      errorDetails:
        doc: The code and location of each error that belongs to a node.
        items:
          name: ErrorLocation
          fields:
            code: {required: true, doc: A stable code.}
            nodeName: {required: true, doc: The affected node.}
            parameterPath: {doc: The affected parameter.}
      warnings: {<<: *findings, doc: Likely mistakes. A valid workflow can have them.}
      setup: *setup
      hint: {doc: What to do before trying again.}

  - name: validate_node_config
    description: Check the parameters of single nodes, without links. Creating and updating do this too.
    since: 2.25.1
    risk: read
    offline: true
    handler: building.validate.validate_node_config
    failure: {valid: false, results: [], error: $error}
    input:
      nodes:
        required: true
        minItems: 1
        maxItems: 50
        doc: The nodes, each checked by itself.
        items:
          name: NodeConfig
          fields:
            name: {doc: Returned with the result.}
            type: {required: true, doc: "The full type, such as `n8n-nodes-base.set`."}
            typeVersion: {type: number, default: 1, description: Give the one that you will use., doc: The type's version.}
            parameters: {type: object, doc: "As in workflow JSON. The default is `{}`."}
            subnodes: {type: object, doc: "For an AI node, its model, memory, tools and so on."}
            isToolNode: {type: boolean, doc: "True for a node linked as `ai_tool`, which shows other parameters."}
    output:
      valid: {type: boolean, required: true, doc: Whether every node is valid.}
      results:
        required: true
        doc: One for each node, in order.
        items:
          name: NodeResult
          fields:
            index: {type: integer, required: true, doc: The node's index in the input.}
            name: {doc: "Its name, if one was given."}
            type: {required: true, doc: Its type.}
            valid: {type: boolean, required: true, doc: Whether it has no error.}
            errors: &nodeFindings
              doc: Left out when the node is valid.
              items:
                name: NodeFinding
                fields:
                  code: {required: true, doc: A stable code.}
                  path: {required: true, doc: The affected parameter.}
                  message: {required: true, doc: The problem and its fix.}
            warnings: {<<: *nodeFindings, doc: Likely mistakes.}
            setup: {<<: *nodeFindings, doc: Values left for the user to fill in.}
      error: {doc: Why the check could not run.}
    notes:
      - It does not check links, triggers, required inputs, or whether credentials exist.

  - name: create_workflow_from_code
    description: >-
      Validate Workflow SDK code (see get_sdk_reference) or workflow JSON, and save it as a new, unpublished workflow
      with credentials assigned.
    since: 2.12.0
    risk: write
    handler: building.create.create_workflow_from_code
    input:
      code: {doc: "The whole program, or workflow JSON. Required unless `templateId` is given."}
      templateId: {type: integer, minimum: 1, description: "Instead of code, if search_templates is listed.", doc: "Instead of `code`, a [template](../guides/workflows/templates.md) from search_templates. It needs the toolset `templates`."}
      skillsUsed: *skillsUsed
      name: {<<: *name, doc: Replaces the name in the code.}
      description: *description
      projectId: {doc: From search_projects. The default is the user's personal project.}
      folderId: {doc: From search_folders. It needs `projectId`.}
      test: *test
    output:
      <<: *saved
      targetProject:
        name: TargetProject
        required: true
        doc: The project that it is in. Tell the user.
        fields:
          id: {required: true, doc: The project's id.}
          name: {required: true, doc: Its name.}
          type: {required: true, enum: [personal, team], doc: Its kind.}
      warnings: {<<: *findings, doc: Likely mistakes.}
      setup: *setup
      hint: {doc: What to do after an error. Here it is part of the error's text.}
    notes:
      - Code with an error is not saved. In code from get_workflow_details, an error that the original has too is only a warning.
      - A node gets a credential of the target project, the one named in the code if there is one. HTTP Request nodes get none unless it is named by id.
      - The workflow has "Available in MCP" on, and its triggers get webhook ids. With the editor login it is marked `aiBuilderAssisted`, with `builderVariant` `mcp`.

  - name: update_workflow
    description: >-
      Edit a workflow's draft, which is not live until published. Operations apply in order, all or none, and the result
      is validated. An expression is text that starts with "=": "={{ $json.id }}". To undo, pass the reply's
      previousVersionId to restore_workflow_version.
    since: 2.12.0
    risk: write
    handler: building.update.update_workflow
    failure: {error: $error}
    input:
      workflowId: {required: true, doc: The workflow's id.}
      skillsUsed: *skillsUsed
      operations:
        minItems: 1
        maxItems: 100
        since: 2.20.0
        doc: The edits, each told apart by its `type`. Give either this or `code`.
        items:
          variants:
            updateNodeParameters:
              description: deep merge, lists are replaced whole
              doc: Deep-merge parameters into a node.
              fields:
                nodeName: *nodeName
                parameters: {type: object, required: true, doc: What to merge.}
                replace: {type: boolean, doc: Replace all parameters.}
            setNodeParameter:
              doc: Set one parameter, making the objects on the way to it.
              fields:
                nodeName: *nodeName
                path: *pointer
                value: {type: any, required: true, doc: The new value.}
            replaceInParameter:
              description: literal text inside a long field
              doc: Find and replace inside a long text. It fails if nothing matches, or if several match without `all`.
              fields:
                nodeName: *nodeName
                path: *pointer
                find: {required: true, minLength: 1, doc: The literal text to find.}
                replace: {required: true, doc: The replacement text.}
                all: {type: boolean, doc: Replace every match.}
            addNode:
              description: placed beside the nodes that this call links it to
              doc: Add a node. Without a position it lands beside its neighbours.
              fields:
                node:
                  name: NewNode
                  required: true
                  fields:
                    name: {required: true, doc: A name that no other node has.}
                    type: {required: true, doc: The full type.}
                    typeVersion: {type: number, required: true, doc: The type's version.}
                    id: {doc: Made if left out.}
                    parameters: {type: object, doc: As in workflow JSON.}
                    position: *position
                    credentials: {type: object, doc: "By credential type, `{id, name}`."}
                    disabled: {type: boolean, doc: Whether it is off.}
                    notes: {doc: A note on the node.}
            removeNode:
              description: its neighbours are not relinked
              doc: Remove a node and its connections. Its sub-nodes stay, disconnected.
              fields:
                nodeName: *nodeName
            renameNode:
              description: links and expressions follow
              doc: Rename a node. Connections, expressions and code are updated.
              fields:
                oldName: {required: true, doc: Its name now.}
                newName: {required: true, doc: A name that no other node has.}
            addConnection: {doc: "Connect two nodes, unless that connection exists.", fields: *link}
            removeConnection: {doc: Remove one connection., fields: *link}
            setNodeCredential:
              doc: Set or replace a node's credential. The project must be able to use it, and the node must take that type.
              fields:
                nodeName: *nodeName
                credentialKey: {required: true, description: "The credential's type: slackApi", doc: "The credential type, such as `slackApi`."}
                credentialId: {required: true, doc: From list_credentials.}
                credentialName: {required: true, doc: Its name.}
            setNodePosition:
              doc: Move a node.
              fields:
                nodeName: *nodeName
                position: {<<: *position, required: true}
            setNodeDisabled:
              doc: Turn a node off or on.
              fields:
                nodeName: *nodeName
                disabled: {type: boolean, required: true, doc: Whether it is off.}
            setNodeSettings:
              description: onError (stopWorkflow, continueRegularOutput, continueErrorOutput), retryOnFail, maxTries, waitBetweenTries, alwaysOutputData, executeOnce
              doc: Change how a node runs. Give at least one setting.
              fields:
                nodeName: *nodeName
                settings:
                  name: NodeSettings
                  required: true
                  fields:
                    onError: {enum: [stopWorkflow, continueRegularOutput, continueErrorOutput], doc: What a failure does.}
                    retryOnFail: {type: boolean, doc: Whether to try again.}
                    maxTries: {type: integer, minimum: 2, maximum: 5, doc: How many tries in all.}
                    waitBetweenTries: {type: integer, minimum: 0, maximum: 5000, doc: Milliseconds between tries.}
                    alwaysOutputData: {type: boolean, doc: Give an empty item in place of none.}
                    executeOnce: {type: boolean, doc: Run for the first item only.}
            setNodeGroups:
              doc: Replace all node groups. `[]` removes them.
              since: 2.41.1
              fields:
                nodeGroups:
                  required: true
                  listed: false
                  doc: Each with the fields of `addNodeGroup`.
                  items:
                    name: NodeGroup
                    fields: &group
                      name: {<<: *name, required: true, doc: A name that no other group has.}
                      nodeNames: {<<: *members, required: true}
                      description: *groupDescription
                      id: {listed: false, doc: Made if left out.}
            addNodeGroup: {doc: Group nodes on the canvas., since: 2.41.1, fields: *group}
            removeNodeGroup: {doc: Remove a group. Its nodes stay., since: 2.41.1, fields: {groupName: *groupName}}
            updateNodeGroup:
              doc: Change a group. An empty `description` removes it.
              since: 2.41.1
              fields:
                groupName: *groupName
                newName: {doc: A name that no other group has.}
                nodeNames: *members
                description: *groupDescription
            repairNodes:
              description: fix findings that have one right answer
              doc: Apply the repairs of `n8nwright check --fix`. The reply's `note` lists them.
              fields:
                nodeName: {doc: The default is every node.}
            upgradeNodes:
              description: replace what n8n 3 removes
              doc: "Rewrite the nodes that [n8n 3 removes](../guides/operations/n8n-3.md). Warnings list those that a person must rewrite."
              fields:
                nodeNames: {items: {}, minItems: 1, doc: The default is every node.}
                acceptDifferences: {type: boolean, listed: false, doc: "Also rewrite a node whose `manual_upgrade` warning offers this."}
            setWorkflowMetadata:
              doc: Rename or describe the workflow.
              fields:
                name: *name
                description: *description
            setWorkflowSettings:
              description: errorWorkflow, timezone, executionTimeout... (if live, needs target published)
              doc: "Merge workflow settings. n8n keeps no draft of them, so on a published workflow this needs `target: published` or `publish: true`."
              since: 2.41.1
              fields:
                settings:
                  name: WorkflowSettings
                  required: true
                  doc: The settings to change. `DEFAULT` leaves one to the instance.
                  fields:
                    errorWorkflow: {doc: "The id of a workflow with an Error Trigger, or `DEFAULT` for none."}
                    timezone: {doc: "An IANA name, such as `Europe/Berlin`, or `DEFAULT`."}
                    executionTimeout: {type: integer, minimum: -1, doc: "Seconds, or -1 for no limit."}
                    executionOrder: {enum: [v0, v1], doc: "The order of branches. `v1` runs one after another."}
                    saveDataErrorExecution: &saveData {enum: [DEFAULT, all, none], doc: Whether to save failed runs.}
                    saveDataSuccessExecution: {<<: *saveData, doc: Whether to save good runs.}
                    saveManualExecutions: &saveSwitch {anyOf: [{type: boolean}, {enum: [DEFAULT]}], doc: Whether to save manual runs.}
                    saveExecutionProgress: {<<: *saveSwitch, doc: Whether to save after each node.}
                    callerPolicy: {enum: [any, none, workflowsFromAList, workflowsFromSameOwner], doc: Which workflows may call it.}
                    callerIds: {doc: "That list, as ids with commas between."}
                    timeSavedMode: {enum: [fixed, dynamic], doc: How Insights counts the time that it saves.}
                    timeSavedPerExecution: {type: number, minimum: 0, doc: Minutes.}
                    binaryMode: {enum: [separate, combined], doc: Where items keep their files.}
                    redactionPolicy: {enum: [none, non-manual, manual-only, all], doc: The runs whose data n8n hides.}
                    credentialResolverId: {doc: The resolver of its dynamic credentials.}
                    customTelemetryTags: {items: {type: object}, doc: Each with `key` and `value`.}
                    availableInMCP: {type: boolean, doc: It cannot be changed here.}
            addTags: {doc: "Add tags, making those that do not exist.", since: 2.41.1, fields: {names: *tagNames}}
            removeTags: {doc: Take tags off the workflow., since: 2.41.1, fields: {names: *tagNames}}
      code: {description: "Instead of operations: the whole edited code view, or workflow JSON."}
      publish: {type: boolean, description: Also make the result live.}
      target:
        enum: [draft, published]
        description: "published: hotfix the live version at once; a pending draft stays unpublished and gets the fix too."
      versionName: {maxLength: 80, since: 2.41.1, doc: The new version's name in the history.}
      versionDescription: {maxLength: 1000, since: 2.41.1, doc: Its description.}
      test: *test
    output:
      <<: *saved
      appliedOperations: {type: integer, required: true, doc: "How many operations were applied. `code` counts as one."}
      previousVersionId: {required: true, doc: The draft before this edit.}
      validationWarnings: {<<: *findings, required: true, doc: "Likely mistakes, and errors that the workflow already had. They do not stop the save."}
      otherWarningCount: {type: integer, doc: "`unknown_field` and `lost_field` warnings from before the edit, on nodes that it left unchanged. validate_workflow with `workflowId` lists them."}
      setup: *setup
      activeVersionId: {doc: "After a publish or a hotfix, the version that is now published."}
      previousActiveVersionId: {doc: "After a hotfix, the version that was published. Pass it to publish_workflow to undo."}
      draftConflict: {type: boolean, doc: Present if a hotfix conflicts with the pending draft and left it as it was.}
      baseLine: {doc: "With `code`, the first line to give that code for a further edit."}
      diff: {type: object, doc: "On a dry run, what would change."}
      error: {doc: Why nothing was saved.}
    notes:
      - "[Changing production](../guides/workflows/production-changes.md) describes `target`, `code` and version names."
      - An edit that introduces an error is rejected. Errors that the workflow already had never block an edit.
      - "If the draft has unpublished changes that this server did not make, `note` says so, and `publish: true` is refused with their diff."
      - Credentials stay as they are unless an operation names them. Only nodes added in this call are assigned one, and HTTP Request nodes never are.
      - "An n8n that cannot save a draft for an API key (2.27.4 is one) needs the editor login to edit a published workflow, or `publish: true`."
      - With the editor login, the workflow is marked `aiBuilderAssisted`, with `builderVariant` `mcp`.
