title: Debugging
tools:
  - name: diagnose_execution
    description: >-
      Why a run failed, or succeeded without doing its work, in 4 KB at most: the node, error, input item and
      expression, followed into sub-workflows. Give either id. Use before get_execution.
    risk: read
    handler: debugging.diagnose.diagnose_execution
    input:
      executionId: {doc: The run. A test run will do.}
      workflowId: {description: "Without executionId: its latest failure, and the exact name will do."}
    output:
      executionId: {required: true, doc: "The run that is described. If the cause is in a sub-workflow, that one's."}
      workflowId: {required: true, doc: The workflow that `nodeName` is in.}
      status: {required: true, doc: The status of that run.}
      nodeName: {doc: "The node that failed, gave no items, or was the last to run."}
      parentNode: {doc: "For a model, tool or other sub-node, the node that it ran for."}
      runIndex: {type: integer, doc: "Which of the node's runs it was, from 0, if not the first."}
      error: {doc: n8n's message.}
      description: {doc: "n8n's error description, or the service's response."}
      modelOutput: {doc: The model's response that an output parser rejected.}
      httpCode: {doc: The status of a failed request.}
      request: {doc: Its method and URL.}
      requestBody: {type: any, doc: "Its body, as n8n recorded it."}
      itemIndex: {type: integer, doc: "The index of the item in the node's input, from 0."}
      inferred: {doc: "Present when n8n did not record the item: how it was found."}
      item: {type: object, doc: That input item. Of a large one the fields that the node reads come first.}
      firstItem: {type: object, doc: "The first input item, as a sample, if no item can be identified as the cause."}
      parameter: {doc: The path of the failing parameter.}
      expression: {doc: "Its value or, for code, the failing line. If n8n names only the call around a callback, up to three lines that access the property."}
      expressions: {values: {}, doc: "Where no one parameter can be named, the expressions that it may be, by path."}
      itemCounts: {values: {type: integer}, doc: "How many items each node on the way passed on, in order. The nearest 12."}
      notReached: {items: {}, doc: The nodes that would have been next.}
      missingFields: {items: {}, doc: "Up to three fields that a node read and no item had, each with the node at which it was lost and the fix."}
      mergeInputs: {items: {type: object}, doc: "For a Merge that matched nothing, each input's source (`from`), its number of `items` and its first three `keys`."}
      findings: {items: {}, doc: Up to three validation findings that explain the outcome.}
      calledFrom: {items: {type: object}, doc: "The calls that led here, outermost first: `executionId`, `workflowId`, that run's `status`, `nodeName` and, if known, `runIndex` and `itemIndex`."}
      note: {doc: What the other fields do not say.}
    notes:
      - A diagnosis is a result. It is a tool error only if the run cannot be read.
      - For a workflow that has never failed, it explains the latest run.
      - A failed sub-workflow that is not available in MCP is named, and not shown.

  - name: summarize_executions
    description: >-
      Rank workflows by failures, with run counts, typical duration and commonest errors. Also names published
      schedules that should have run and did not.
    risk: read
    handler: debugging.summarize.summarize_executions
    truncationHint: Lower `limit`.
    input:
      workflowId: {doc: Only this workflow.}
      startedAfter: {description: ISO 8601, doc: Only runs started at or after this ISO 8601 time. The default is all that n8n keeps.}
      limit: {type: integer, minimum: 1, maximum: 200, default: 20, doc: How many workflows to list.}
    output:
      runs: {type: integer, required: true, doc: The runs of all workflows that may be shown.}
      failures: {type: integer, required: true, doc: Those that ended as `error` or `crashed`.}
      recovered: &recovered {type: integer, doc: "The failures after which a retry succeeded. Present with `open`."}
      open: &open {type: integer, doc: "The failures that no retry has recovered, each counted once with its failed retries. Absent if equal to `failures`."}
      workflows:
        required: true
        doc: Most open failures first, then most failures, then most runs.
        items:
          name: WorkflowSummary
          fields:
            workflowId: {required: true, doc: Its id.}
            name: {required: true, doc: Its name.}
            runs: {type: integer, required: true, doc: "Its saved runs, manual ones included."}
            failures: {type: integer, required: true, doc: Those that failed.}
            recovered: *recovered
            open: *open
            medianMs: {type: integer, doc: The typical duration of its finished runs.}
            notSaved: {items: {enum: [success, error]}, doc: "The runs that the workflow's settings have n8n discard, which the counts lack."}
            errors:
              doc: The three commonest among the open failures. Messages that differ only in numbers or quoted values count as one.
              items:
                name: CommonError
                fields:
                  nodeName: {doc: Where it failed.}
                  error: {required: true, doc: The message of the newest.}
                  count: {type: integer, required: true, doc: How many of the failures that were read have it.}
                  executionId: {required: true, doc: "The newest, for diagnose_execution."}
            errorsSampled: {type: integer, doc: "How many open failures were read for `errors`, if not all. They are spread evenly."}
      moreWorkflows: {type: integer, doc: How many more have runs.}
      workflowsNotShown: {type: integer, doc: How many have runs but are not available in MCP.}
      covers: {doc: "Present when the counts are not of all runs: which ones they are of."}
      missedSchedules:
        doc: Published schedules with no run in a time in which there had to be one.
        items:
          name: MissedSchedule
          fields:
            workflowId: {required: true, doc: Its id.}
            name: {required: true, doc: Its name.}
            nodeName: {required: true, doc: "The Schedule Trigger, or the older Cron or Interval node."}
            problem: {required: true, doc: "The rule, and since when it has not run."}
      uncheckedSchedules: {values: {items: {}}, doc: "By reason, the ids of workflows whose schedules cannot be judged."}
    notes:
      - "`startedAfter` does not narrow the check of schedules."

  - name: retry_executions
    deniedWith: [execute_workflow, n8n_executions_retry]
    description: >-
      Retry matching failed runs for real, from the failed node with its recorded input. Skips those recovered or being
      retried, so it is safe to repeat.
    risk: destructive
    openWorld: true
    handler: debugging.retry.retry_executions
    input:
      workflowId: {doc: Only runs of this workflow.}
      errorText: {description: "Part of the error, or its HTTP status."}
      nodeName: {doc: Only runs that failed in this node.}
      startedAfter: {description: ISO 8601, doc: Only runs first started at or after this ISO 8601 time. Without a zone it is UTC.}
      startedBefore: {doc: Only runs first started at or before this time.}
      executionIds: {items: {}, minItems: 1, maxItems: 500, doc: "Only these runs. It also permits manual, crashed, canceled and sub-workflow runs."}
      version: {enum: [published, original, draft], default: published, doc: "The graph to run: the published one, the one that failed, or the draft."}
      displaceDraft:
        type: boolean
        doc: >-
          Beside a pending draft, save the published graph as the draft during the call, and restore the draft
          afterwards. It needs `workflowId`.
      fromTrigger:
        type: boolean
        description: "For a fix in an earlier node: resend each run's trigger input."
        doc: Send each run's recorded Webhook, Form or Chat input to the published version, so that a fix in an earlier node applies.
      repeatWrites: {items: {}, doc: "With `fromTrigger`, the nodes whose completed writes may be repeated, as `skipped` names them."}
      markRecovered:
        type: boolean
        description: Only close executionIds, finished another way.
        doc: Run nothing, and record the runs in `executionIds` as recovered, so that they are never retried.
      maxPerMinute: {type: integer, minimum: 1, maximum: 6000, default: 600, doc: The highest rate. Retries run one at a time.}
    output:
      recovered: {type: integer, doc: How many retries succeeded.}
      marked: {type: integer, doc: "With `markRecovered`, how many runs were marked."}
      nodeRunCounts: {values: {type: integer}, doc: "How often each node ran in those retries. It is absent for over 30 nodes, or if n8n did not return a retry's data."}
      failed:
        doc: The retries that failed, by error.
        items: &executionGroup
          name: ExecutionGroup
          fields:
            reason: {required: true, doc: "The node, HTTP status and message of the error, or why the runs were skipped."}
            count: {type: integer, required: true, doc: The number of runs.}
            executionIds: {items: {}, required: true, doc: The first five.}
      unfinished: {items: {}, doc: The ids of retries that are running or waiting.}
      unknown: {items: {}, doc: The ids of runs whose retry was sent and has an unknown outcome.}
      alreadyRecovered: {type: integer, doc: "How many had been recovered before. `errorText` and `nodeName` do not narrow it."}
      skipped: {items: *executionGroup, doc: "The matching runs that were not retried, by reason."}
      dryRun: {type: boolean, doc: True in a dry run.}
      wouldRetry: {items: *executionGroup, doc: "In a dry run, the runs that would be retried, by error."}
      wouldMark: {type: integer, doc: "In a dry run with `markRecovered`, how many runs would be marked."}
      remaining: {type: integer, doc: "How many open failures were not reached. `errorText` and `nodeName` have not been applied to them. A dry run and `markRecovered` omit 0."}
      stopped: {doc: Why the call ended before the last run.}
      note: {doc: "What became of a displaced draft, and what to do if a fix had no effect."}
      nextStartedAfter: {doc: The `startedAfter` that continues with the first run that was not reached.}
    notes:
      - "[Retrying failed runs](../guides/operations/retries.md) has the rules. Only a dry run may have no filter."
      - It replies within 50 s.

  - name: explore_node_resources
    description: >-
      The live choices of a node's list parameter (channels, sheets, models, tables), so that ids need no guessing.
      Needs the editor login.
    since: 2.41.1
    risk: read
    openWorld: true
    handler: debugging.explore_resources.explore_node_resources
    truncationHint: Narrow `filter`.
    input:
      nodeType: {required: true, description: Such as n8n-nodes-base.slack, doc: "The full type, such as `n8n-nodes-base.slack`."}
      version: {type: number, doc: The typeVersion. The default is that of a new node.}
      methodName: {required: true, description: "The parameter's name, such as channelId, or n8n's method for it."}
      methodType: {enum: [listSearch, loadOptions], listed: false, doc: The kind of method. It can be left out.}
      credentialType: {listed: false, doc: The credential's type. It can be left out.}
      credentialId: {description: From list_credentials.}
      projectId: {doc: The team project whose credential or data tables to use. The default is the user's own project.}
      filter: {doc: Part of a name.}
      paginationToken: {doc: From the previous page.}
      currentNodeParameters: {type: object, description: "resource, operation, and the choices that this list depends on."}
    output:
      results:
        required: true
        doc: The choices.
        items:
          name: Choice
          fields:
            name: {required: true, doc: What the editor shows.}
            value: {type: any, required: true, doc: What goes in the parameter.}
      paginationToken: {doc: "For the next page, if there is one."}
      note: {doc: Names the parameters that were left out.}
    notes:
      - The credential has to be one that the project may use, of a type that is made for this node's service.
      - Of `currentNodeParameters`, only switches, fixed options and values that the service itself lists are sent. Free text, such as a base URL, could send the credential elsewhere and is left out.
