title: Templates
default: false
tools:
  - name: search_templates
    description: >-
      Search n8n's public template library, an outside service: put nothing private in the query. Pass a result's
      templateId to create_workflow_from_code.
    risk: read
    openWorld: true
    handler: templates.search_templates
    input:
      query: {required: true, minLength: 1, maxLength: 200, doc: The words to search for. They are sent to the library.}
      limit: {type: integer, minimum: 1, maximum: 50, default: 10, doc: How many templates a page has.}
      page: {type: integer, minimum: 1, default: 1, doc: The page to return.}
    output:
      note: {required: true, doc: Says that the texts are from third parties.}
      count: {type: integer, required: true, doc: How many templates match.}
      templates:
        required: true
        doc: The page, in the library's order.
        items:
          name: FoundTemplate
          fields:
            templateId: {type: integer, required: true, doc: The template's id.}
            name: {required: true, doc: Its name.}
            author: {required: true, doc: Its author.}
            views: {type: integer, required: true, doc: How often it was viewed.}
            summary: {required: true, doc: The first 200 characters of its description.}
            nodes: {required: true, items: {}, doc: Up to 12 of its node types.}
    notes:
      - It has been tested only against a mock. See [Templates](../guides/workflows/templates.md).
