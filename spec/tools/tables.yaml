title: Data tables
shared:
  table: &table
    dataTableId: {required: true, doc: From search_data_tables.}
    projectId: {required: true, doc: The project that the table is in.}
  tableName: &tableName {required: true, minLength: 1, maxLength: 128, doc: A name that no other table of the project has.}
  columnName: &columnName {required: true, pattern: "^[a-zA-Z][a-zA-Z0-9_]*$", maxLength: 63, doc: "A letter, then letters, digits and underscores."}
  columnType: &columnType {required: true, enum: [string, number, boolean, date], doc: The type of its values.}
  columnId: &columnId {required: true, doc: The column's id.}
  done: &done
    success: {type: boolean, required: true, doc: Whether it was done.}
    message: {required: true, doc: What was done.}
  column: &column
    name: ChangedColumn
    required: true
    doc: The column as it is now.
    fields:
      id: *columnId
      name: {required: true, doc: Its name.}
      type: {required: true, doc: The type of its values.}
  columnReply: &columnReply {id: $.id, name: $.name, type: $.type}
tools:
  - name: search_data_tables
    description: List n8n's own data tables, with the ids that changing one needs.
    since: 2.16.0
    risk: read
    handler: tables.search_data_tables
    truncationHint: Narrow `query`.
    input:
      query: {doc: "Part of a name, in any case."}
      projectId: {doc: Only tables of this project.}
      limit: {type: integer, minimum: 1, maximum: 100, default: 100, doc: How many to return.}
    output:
      data:
        required: true
        doc: The matches.
        items:
          name: DataTable
          fields:
            id: {required: true, doc: The table's id.}
            name: {required: true, doc: Its name.}
            projectId: {required: true, doc: Its project.}
            createdAt: {required: true, doc: ISO time of creation.}
            updatedAt: {required: true, doc: ISO time of the last change.}
            columns:
              required: true
              doc: Its columns.
              items:
                name: Column
                fields:
                  id: *columnId
                  name: {required: true, doc: Its name.}
                  type: {required: true, doc: "string, number, boolean or date."}
                  index: {type: integer, required: true, doc: Its index in the table.}
      count: {type: integer, required: true, doc: "The number of matches, whatever the limit."}

  - name: create_data_table
    description: Create a data table. projectId may be "personal".
    since: 2.16.0
    risk: write
    input:
      projectId: {required: true, doc: From search_projects.}
      name: *tableName
      columns:
        required: true
        minItems: 1
        doc: Its columns.
        items: {name: NewColumn, fields: {name: *columnName, type: *columnType}}
    checks: [tables.resolve_project]
    request: {method: POST, path: /data-tables, body: {name: $name, columns: $columns, projectId: $projectId}}
    reply: {id: $.id, name: $.name, projectId: $.projectId}
    output:
      id: {required: true, doc: The table's id.}
      name: {required: true, doc: Its name.}
      projectId: {required: true, doc: Its project.}

  - name: rename_data_table
    description: Rename a data table.
    since: 2.16.0
    risk: write
    idempotent: true
    input: {<<: *table, name: *tableName}
    checks: [tables.require_table_in_project]
    request: {method: PATCH, path: "/data-tables/{dataTableId}", body: {name: $name}}
    reply: {success: true, message: Table renamed.}
    output: *done

  - name: add_data_table_column
    description: Add a column to a data table.
    since: 2.16.0
    risk: write
    input: {<<: *table, name: *columnName, type: *columnType}
    checks: [tables.require_table_in_project]
    request: {method: POST, path: "/data-tables/{dataTableId}/columns", body: {name: $name, type: $type}}
    reply: {success: true, message: Column added., column: *columnReply}
    output: {<<: *done, column: *column}
    notes:
      - A column's type cannot be changed later.

  - name: rename_data_table_column
    description: Rename a column of a data table.
    since: 2.16.0
    risk: write
    idempotent: true
    input: {<<: *table, columnId: *columnId, name: *columnName}
    checks: [tables.require_table_in_project]
    request: {method: PATCH, path: "/data-tables/{dataTableId}/columns/{columnId}", body: {name: $name}}
    reply: {success: true, message: Column renamed., column: *columnReply}
    output: {<<: *done, column: *column}

  - name: delete_data_table_column
    description: Delete a column and its data, for good.
    since: 2.16.0
    risk: destructive
    input: {<<: *table, columnId: *columnId}
    checks: [tables.require_table_in_project]
    request: {method: DELETE, path: "/data-tables/{dataTableId}/columns/{columnId}"}
    reply: {success: true, message: Column deleted.}
    output: *done

  - name: add_data_table_rows
    description: Insert rows into a data table.
    since: 2.16.0
    risk: write
    input:
      <<: *table
      rows:
        required: true
        minItems: 1
        maxItems: 1000
        description: "{column: string | number | boolean | null}"
        doc: Each maps existing column names to a string, number, boolean or null.
        items: {type: object}
    checks: [tables.require_table_in_project, tables.require_plain_values]
    request: {method: POST, path: "/data-tables/{dataTableId}/rows", body: {data: $rows, returnType: count}}
    reply: {success: true, insertedCount: $.insertedRows}
    output:
      success: {type: boolean, required: true, doc: Whether the rows were inserted.}
      insertedCount: {type: integer, required: true, doc: How many.}

  - name: get_data_table_rows
    description: Read rows of a data table; page with skip. View "outline" also has the columns' types, and takes the table's name as dataTableId.
    since: 2.41.1
    risk: read
    handler: tables.get_data_table_rows
    failure: {rows: [], count: 0, error: $error}
    truncationHint: Lower `limit`, or go on with `skip`.
    input:
      dataTableId: {required: true, doc: From search_data_tables.}
      projectId: {doc: The project that the table is in. It can be left out.}
      filter:
        name: RowFilter
        doc: Which rows. The default is all.
        fields:
          type: {enum: [and, or], default: and, doc: "Whether all conditions must hold, or one."}
          filters:
            required: true
            minItems: 1
            doc: The conditions.
            items:
              name: RowCondition
              fields:
                columnName: {required: true, doc: "A column, or `id`, `createdAt` or `updatedAt`."}
                condition: {enum: [eq, neq, like, ilike, gt, gte, lt, lte], default: eq, description: "like, ilike (any case): a part of the text, or a pattern with %", doc: "`like` and `ilike` (any case) find a part of the text, or a pattern with `%`."}
                value: {anyOf: [{}, {type: number}, {type: boolean}], nullable: true, description: "Null or left out for an empty cell. A date is ISO 8601, in UTC unless it has a zone."}
      sortBy: {description: "column:asc or column:desc"}
      limit: {type: integer, minimum: 1, maximum: 100, default: 100, doc: How many to return.}
      skip: {type: integer, minimum: 0, default: 0, doc: How many to skip.}
      view: {enum: [full, outline], default: full, doc: "`outline` is a line with the table's id and columns, then one line a row, without its times. `dataTableId` may then be the table's name."}
    output:
      outline: {doc: The `outline` view.}
      rows: {items: {type: object}, doc: "Each has its columns, `id`, `createdAt` and `updatedAt`. Always present in the full view."}
      count: {type: integer, required: true, doc: "The number of matches, whatever `limit` and `skip`."}
      error: {doc: Why the call failed.}
    notes:
      - On SQLite, n8n misjudges the rows of a filter's own day. Where there are any, this server compares the dates itself, for 25 seconds at most.
