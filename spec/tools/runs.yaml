title: Running and testing
shared:
  workflowId: &workflowId {required: true, doc: The workflow's id.}
  statuses: &statuses [canceled, crashed, error, new, running, success, unknown, waiting]
  startedAt: &startedAt {required: true, nullable: true, doc: ISO time of its start.}
  stoppedAt: &stoppedAt {required: true, nullable: true, doc: ISO time of its end.}
  waitTill: &waitTill {required: true, nullable: true, doc: ISO time at which a waiting run goes on.}
  output: &output {items: {type: object}, doc: The first items that the last node gave.}
  outputCount: &outputCount {type: integer, doc: "How many items the last node gave, when `output` has fewer."}
  response: &response {type: object, doc: "The `statusCode` and `body` that the caller of the webhook or form gets, and a redirect's `location`."}
  diagnosis: &diagnosis {type: object, doc: "Why the run failed, stopped short or went on past an error, as diagnose_execution gives it."}
  reportView: &reportView {enum: [full, outline], default: full, doc: "`outline` has all but the id, status and error as short text, in which a node's effects share a [template](../guides/workflows/debugging.md#templates)."}
  outline: &outline {doc: The `outline` view.}
tools:
  - name: execute_workflow
    description: >-
      Run a workflow for real, with its side effects: the published version, or the draft with executionMode "manual".
      Production schedules need the editor login. With wait, returns the output or why it failed.
    risk: destructive
    openWorld: true
    handler: runs.execute.execute_workflow
    failure: {executionId: null, status: error, error: $error}
    input:
      workflowId: {doc: The workflow's id. Required unless `code` is given.}
      code:
        description: "Instead of workflowId: SDK code to run once, for a look-up or a repair."
        doc: "Instead of `workflowId`, SDK code or workflow JSON to [run once](../guides/workflows/running.md#running-code-once)."
      executionMode:
        enum: [manual, production]
        default: production
        doc: "`production` runs the published version, and `manual` the draft."
      triggerNodeName: {doc: The trigger to start from. The default is the first that fits `inputs`., since: 2.41.1}
      inputs:
        name: TriggerInputs
        description: What the trigger receives, in the one field that fits.
        fields:
          type: {enum: [chat, form, webhook], doc: "The kind of input. It can be left out, as later n8n releases do."}
          chatInput: {doc: The message for a Chat Trigger.}
          sessionId: {doc: The chat session to continue. The default is a new one.}
          files:
            items: {type: object}
            description: "{fileName, text or base64, field?, mimeType?}"
            doc: Files for a webhook, form or chat. `field` is the multipart field (default `data`) or the form's field.
          toolCall:
            name: ToolCall
            description: For an MCP server, also unpublished.
            fields:
              name: {required: true, doc: The tool's name.}
              arguments: {type: object, doc: The tool's arguments.}
          formData: {type: object, doc: "The fields of a Form Trigger, by name or label."}
          webhookData:
            name: WebhookData
            doc: The request to a Webhook.
            fields:
              method: {enum: [GET, POST, PUT, DELETE, PATCH, HEAD, OPTIONS], doc: "The default is the node's own method, which is GET unless set."}
              query: {values: {}, doc: Query parameters.}
              body: {anyOf: [{type: object}, {type: string}], doc: "The JSON body, or a text body."}
              headers: {values: {}, doc: HTTP headers.}
              params: {values: {}, listed: false, doc: "Values for the `:name` parts of the path."}
      mockWrites: {type: boolean, description: Run only reads and model calls; list the rest in effects.}
      cases:
        description: With mockWrites, several runs, such as one toolCall for each tool. Each is like inputs.
        minItems: 1
        maxItems: 10
        items: {type: object}
      wait: {type: boolean, doc: "Wait for the end of the run, for `waitSeconds` at most."}
      waitSeconds:
        type: integer
        minimum: 0
        maximum: 3600
        description: Default 45.
        doc: "How long to wait, from the start of the call. It implies `wait`. The default is 45, because many hosts abandon a call after 60 s."
      view: *reportView
    output:
      outline: *outline
      executionId: {required: true, nullable: true, doc: The execution that this call started. Null if n8n did not save it.}
      workflowId: {doc: "With `code`, the archived workflow that records it."}
      status: {required: true, enum: [started, canceled, crashed, error, new, running, success, unknown, waiting], doc: "`started` or `error`. With `wait`, the run's own status."}
      error: {doc: "Why it could not start or, with `wait`, why it failed."}
      output: *output
      outputCount: *outputCount
      response: *response
      diagnosis: *diagnosis
      truncated: {}
      effects: {items: {type: object}, doc: "With `mockWrites`: what was held back, as in test_workflow."}
      omittedEffectCount: {type: integer, doc: The effects that did not fit.}
      itemCounts: {values: {type: integer}, doc: "For a run in a temporary copy in which a node output several items: the number for each node."}
      findings: {items: {type: object}, doc: "For a run in a temporary copy: fields that were read and did not exist."}
      cases: {items: {type: object}, doc: "The reply for each of `cases`. `status` is then that of the first which did not succeed."}
      note: {doc: What sets this run apart from one that the trigger starts by itself.}
    notes:
      - Without `wait` it returns at once. Read the result with get_execution.
      - A run that outlasts the wait continues. The reply has its id and the status `running`, or `new` while it is queued.
      - Production mode needs a published version with a Webhook, Chat, Form or Schedule trigger. Manual mode also takes a Manual Trigger.
      - A webhook, form or public chat is started through its URL, with an API key alone.
      - In production, a schedule, a private chat and a trigger with its own authentication need the editor login. n8n records those runs as manual.
      - "`mockWrites`, `toolCall`, and manual mode with an API key alone run in a temporary copy, and always wait. See [Running](../guides/workflows/running.md#runs-in-a-temporary-copy)."
      - Later pages of a form, and steps that wait for a person, are not answered. The run stays `waiting`.

  - name: test_workflow
    description: >-
      Test the draft without touching anything real: triggers, and nodes that call out or write, are mocked.
      Returns what they would send (effects), missing fields, the response and the output, or why it failed.
    since: 2.15.0
    risk: write
    handler: runs.testing.test_workflow
    failure: {executionId: null, status: error, error: $error}
    input:
      workflowId: *workflowId
      pinData:
        description: 'Each node''s output: {"Node": [{"json": {...}}]}. Default: from the last good run or the nodes'' schemas.'
        values: {items: {type: object}}
      mocks:
        description: 'By node name ("Call/Node" in a sub-workflow), one entry per run. A trigger too: {"Hook": [{"items": [{"body": ...}]}]}'
        doc: The last entry repeats. `error` is a message, which the node's `onError` setting handles.
        values:
          items:
            name: MockEntry
            fields:
              items: {items: {type: object}, doc: The items that the node outputs.}
              outputIndex: {type: integer, minimum: 0, maximum: 1000, doc: The output of `items`. The default is 0.}
              error: {doc: The message with which the node fails.}
      cases:
        description: Several tests, such as one for each branch. Each is like mocks, and overrides it.
        doc: "Each case runs once, with its entries in place of those in `mocks` for the same nodes."
        minItems: 1
        maxItems: 20
        items: {type: object}
      replay:
        name: ReplaySelection
        description: Rerun recorded production runs through the draft and list what changes. Not with mocks.
        fields:
          last: {type: integer, minimum: 1, maximum: 100, doc: The number of latest production runs.}
          executionIds: {items: {}, maxItems: 100, doc: The runs to replay.}
      hotfix:
        items: {type: object}
        description: update_workflow operations. Tests the published version with them, instead of the draft. Saves nothing.
      triggerNodeName: {doc: The trigger to start from. The default is the first.}
      timeout:
        type: integer
        minimum: 1
        maximum: 3600
        description: Seconds. Default 42.
        doc: "When to stop the run, in seconds from the start of the call. The default is 42, because many hosts abandon a call after 60 s."
      view: *reportView
    output:
      outline: *outline
      executionId: {required: true, nullable: true, doc: "The test run, which get_execution can read."}
      status: {required: true, enum: *statuses, doc: "How it ended. With `cases`, that of the first which did not succeed. A replay that found no change but did not cover every run is `unknown`."}
      error: {doc: Why it failed.}
      output: *output
      outputCount: *outputCount
      diagnosis: *diagnosis
      truncated: {}
      effects: {items: {type: object}, doc: "What each mocked node would have sent: `nodeName`, `sent`, and the `count` of repeats."}
      omittedEffectCount: {type: integer, doc: The effects that did not fit.}
      findings: {items: {type: object}, doc: "Fields that were read and did not exist: `nodeName`, `parameter`, `path` and `existingFields`."}
      response: *response
      itemCounts: {values: {type: integer}, doc: The number of items that each node output.}
      nodesNotReached: {items: {}, doc: "Nodes that did not run, in any of the `cases`."}
      mockedNodes: {items: {}, doc: Nodes that were reached and replaced.}
      nodesGivenEmptyItem: {items: {}, doc: "Mocked nodes that had no data, and output an empty item for each input item."}
      cases: {items: {type: object}, doc: "For each of `cases`: its `executionId`, `status`, `lastNode`, and any `error`, `diagnosis`, `effects`, `findings`, `response` and `output`."}
      replay: {type: object, doc: "`executionCount`, `changedCount` and `changes`, and any `notCovered` and `notRun` cases. See [Testing](../guides/workflows/testing.md#replay)."}
    notes:
      - It waits for the end of the run, and stops it at `timeout`. A Wait node does not wait.
      - Only nodes that are known to compute and nothing else run (Set, If, Merge, Code and the like), and data-table reads. Accessible sub-workflows run under the same rule. n8n's own server also runs commands and file access.
      - The run happens in a temporary copy, which is deleted right after the reply. The workflow is not changed and its error workflow does not fire.
      - With an API key alone, each run counts as a production execution on a paid plan.

  - name: prepare_test_pin_data
    description: A JSON Schema of the output of each node that test_workflow mocks. Rarely needed.
    since: 2.15.0
    aliases: {prepare_workflow_pin_data: 2.41.1}
    risk: read
    handler: runs.testing.prepare_test_pin_data
    input:
      workflowId: *workflowId
    output:
      nodeSchemasToGenerate: {required: true, values: {type: object}, doc: "By node name, the schema of an item's `json`. Make realistic samples from it."}
      nodesWithoutSchema: {required: true, items: {}, doc: 'Pinned nodes of unknown output. `[{"json": {}}]` will do.'}
      nodesSkipped: {required: true, items: {}, doc: Nodes that need no pin data.}
      coverage:
        name: PinCoverage
        required: true
        doc: Counts of nodes.
        fields:
          withSchemaFromExecution: {type: integer, required: true, doc: Schema inferred from the last good run.}
          withSchemaFromDefinition: {type: integer, required: true, doc: Schema from the node type.}
          withoutSchema: {type: integer, required: true, doc: No schema.}
          skipped: {type: integer, required: true, doc: No pin data needed.}
          total: {type: integer, required: true, doc: All enabled nodes.}

  - name: get_execution
    description: >-
      Read one run's status and times. View "outline" has each node's item count, and the items of nodeNames. The full
      view with includeData is large. For a failure, use diagnose_execution.
    since: 2.12.0
    aliases: {get_workflow_execution: 2.41.1}
    risk: read
    handler: runs.executions.get_execution
    failure: {execution: null, error: $error}
    truncationHint: Use `nodeNames` and `truncateData` to read fewer nodes or items.
    input:
      workflowId: {doc: The workflow that the run has to belong to.}
      executionId: {required: true, doc: The run's id.}
      includeData: {type: boolean, doc: Also return what each node gave. The default is false.}
      nodeNames: {items: {}, doc: Only these nodes.}
      truncateData: {type: integer, minimum: 1, description: Most items per node output.}
      view: {enum: [full, outline], default: full, doc: "`outline` is the status, then one line a node with its item counts and error. With `nodeNames`, a line also has the `json` of the node's items, without a request's headers."}
    output:
      outline: *outline
      execution:
        name: Execution
        nullable: true
        doc: The run, or null when the call failed. Always present in the full view.
        fields:
          id: {required: true, doc: Its id.}
          workflowId: *workflowId
          mode: {required: true, doc: How it was started.}
          status: {required: true, doc: Its status.}
          startedAt: *startedAt
          stoppedAt: *stoppedAt
          retryOf: {required: true, nullable: true, doc: The run that this one retries.}
          retrySuccessId: {required: true, nullable: true, doc: The retry of this run that succeeded.}
          waitTill: *waitTill
      itemCounts: {values: {type: integer}, doc: "When items were left out, how many each node really gave."}
      data: {type: any, doc: "With `includeData`, `{resultData: {runData, lastNodeExecuted, error}}`. `runData` is by node name."}
      error: {doc: Why the call failed.}
      truncated: {}

  - name: search_executions
    description: >-
      List runs, newest first. With workflowId (or the exact name) and includeData, each has its input, what other systems
      answered, and its error; or only the items of nodeNames. To rank failures, use summarize_executions.
    since: 2.20.0
    aliases: {search_workflow_executions: 2.41.1}
    risk: read
    handler: runs.executions.search_executions
    failure: {data: [], count: 0, estimated: false, error: $error}
    truncationHint: Pass the last id as `lastId`.
    input:
      workflowId: {doc: "Only runs of this workflow. With `includeData` or `nodeNames`, its exact name will do."}
      status: {items: {enum: *statuses}, doc: Only runs with one of these.}
      startedAfter: {description: ISO 8601, doc: Only runs started at or after this ISO 8601 time. Without a zone it is UTC.}
      startedBefore: {doc: Only runs started at or before this time.}
      limit: {type: integer, minimum: 1, maximum: 200, default: 200, doc: How many to return.}
      lastId: {description: The last id of the previous page.}
      includeData: {type: boolean, doc: "Like `nodeNames` with the trigger, the nodes that called out and those that failed."}
      nodeNames: {items: {}, maxItems: 20, doc: "Add these nodes' lines of get_execution's outline, with their items, to each of at most 25 runs. It implies `outline`."}
      view: {enum: [full, outline], default: full, doc: "`outline` is one line a run: its id, status, mode and start, and its workflow unless `workflowId` is given."}
    output:
      outline: *outline
      data:
        doc: The matching runs. Always present in the full view.
        items:
          name: ExecutionPreview
          fields:
            id: {required: true, doc: The run's id.}
            workflowId: *workflowId
            status: {required: true, doc: Its status.}
            mode: {required: true, doc: "How it was started: cli, error, integrated, internal, manual, retry, trigger, webhook, evaluation or chat."}
            startedAt: *startedAt
            stoppedAt: *stoppedAt
            waitTill: *waitTill
            retryOf: {doc: "Of a retry, the run that it retried."}
            recoveredBy: {doc: "Of a recovered failure, the retry that succeeded, or `markRecovered` or `fromTrigger` if there is no such run. A failure without it is open."}
      count: {type: integer, doc: "The number of matches. Where that is not known, it is -1 in the full view and absent in the outline."}
      estimated: {type: boolean, doc: Whether n8n estimated the count. Present if `count` is.}
      error: {doc: Why the call failed.}
      truncated: {}
    notes:
      - Runs of workflows that are not available in MCP are left out.
