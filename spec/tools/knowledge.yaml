title: Guides and node types
tools:
  - name: get_sdk_reference
    description: How to write workflow code. Read section "patterns" first, which also has the common nodes.
    since: 2.12.0
    aliases: {get_workflow_sdk_reference: 2.41.1}
    risk: read
    offline: true
    handler: knowledge.get_sdk_reference
    text: reference
    redacted: false
    input:
      section:
        enum: [patterns, patterns_detailed, expressions, functions, rules, import, guidelines, design, all]
        default: all
        doc: The part to read. `patterns_detailed` has longer examples.
    output:
      reference: {required: true, doc: "The section, as Markdown."}

  - name: get_workflow_best_practices
    description: Advice and an example for one kind of workflow.
    since: 2.26.0
    risk: read
    offline: true
    handler: knowledge.get_workflow_best_practices
    redacted: false
    input:
      technique:
        required: true
        doc: The kind of workflow, or `list` for a line on each.
        enum: [list, scheduling, chatbot, form_input, scraping_and_research, monitoring, enrichment, triage,
               content_generation, document_processing, data_extraction, data_analysis, data_transformation,
               data_persistence, notification, knowledge_base, human_in_the_loop, web_app]
    output:
      technique: {required: true, doc: The technique asked for.}
      message: {required: true, doc: A one-line summary.}
      documentation: {doc: "The guide, as Markdown."}
      availableTechniques:
        doc: For `list`, every technique.
        items:
          name: Technique
          fields:
            technique: {required: true, doc: Its key.}
            description: {required: true, doc: What it is for.}
            hasDocumentation: {type: boolean, required: true, doc: Whether it has a guide. Here all do.}
    notes:
      - Read it before searching for nodes. In n8n's own server it replaced get_suggested_nodes.

  - name: search_nodes
    description: Find node types by service, name or task. Gives ids, versions, resources and operations for get_node_types.
    since: 2.12.0
    risk: read
    offline: true
    handler: knowledge.search_nodes
    text: results
    redacted: false
    truncationHint: Send fewer queries.
    input:
      queries: {required: true, items: {}, minItems: 1, maxItems: 200, doc: 'Such as "gmail", "schedule trigger" or "wait for approval".'}
    output:
      results: {required: true, doc: "The matching node ids, with their discriminators and related nodes."}

  - name: get_node_types
    description: >-
      The exact parameters of nodes, as TypeScript (=x is a default). Never guess one. Give resource and operation
      (or mode) from search_nodes, to get just what applies. View "outline" is half the size: options are only named,
      unless they are in expand.
    since: 2.12.0
    risk: read
    offline: true
    handler: knowledge.get_node_types
    text: definitions
    redacted: false
    truncationHint: Ask for fewer nodes, or name `resource` and `operation`.
    input:
      nodeIds:
        required: true
        minItems: 1
        maxItems: 200
        description: Such as n8n-nodes-base.gmail
        doc: Each is a node type such as `n8n-nodes-base.gmail`, or an object that narrows one down.
        items:
          anyOf:
            - {}
            - name: NodeRequest
              fields:
                nodeId: {required: true, doc: The node type.}
                version: {doc: 'Such as "2.1". The default is the newest.'}
                resource: {doc: Such as `message`.}
                operation: {doc: Such as `send`.}
                mode: {doc: For nodes that have modes.}
      view: {enum: [full, outline], default: full, doc: "`outline` has no help text, and only the names of optional settings."}
      expand: {items: {}, maxItems: 50, doc: "In the outline, the names of parameters or options to give in full, such as `pagination`."}
    output:
      definitions: {required: true, doc: The TypeScript definitions.}
