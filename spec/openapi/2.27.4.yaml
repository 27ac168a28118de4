# Extracted from n8n's OpenAPI description by `nox -s add_n8n_version`. Do not edit.
openapi: 3.0.0
info: {title: n8n, version: 2.27.4}
servers:
- {url: /api/v1}
paths:
  /audit:
    post:
      x-required-scope: securityAudit:generate
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                additionalOptions:
                  type: object
                  properties:
                    daysAbandonedWorkflow: {type: integer}
                    categories:
                      type: array
                      items:
                        type: string
                        enum: [credentials, database, nodes, filesystem, instance]
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                properties:
                  Credentials Risk Report: {type: object}
                  Database Risk Report: {type: object}
                  Filesystem Risk Report: {type: object}
                  Nodes Risk Report: {type: object}
                  Instance Risk Report: {type: object}
        '401': {description: ''}
        '500': {description: ''}
  /community-packages:
    get:
      x-required-scope: communityPackage:list
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: array
                items: &id001
                  type: object
                  properties:
                    packageName: {type: string}
                    installedVersion: {type: string}
                    authorName: {type: string}
                    authorEmail: {type: string}
                    installedNodes:
                      type: array
                      items:
                        type: object
                        properties:
                          name: {type: string}
                          type: {type: string}
                          latestVersion: {type: number}
                    createdAt: {type: string, format: date-time}
                    updatedAt: {type: string, format: date-time}
                    updateAvailable: {type: string}
                    failedLoading: {type: boolean}
        '401': {description: ''}
    post:
      x-required-scope: communityPackage:install
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                name: {type: string}
                version: {type: string}
                verify: {type: boolean}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id001
        '400': {description: ''}
        '401': {description: ''}
  /community-packages/{name}:
    patch:
      x-required-scope: communityPackage:update
      parameters:
      - name: name
        in: path
        required: true
        schema: {type: string}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                version: {type: string}
                verify: {type: boolean}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id001
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
    delete:
      x-required-scope: communityPackage:uninstall
      parameters:
      - name: name
        in: path
        required: true
        schema: {type: string}
      responses:
        '204': {description: ''}
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
  /credentials:
    get:
      x-required-scope: credential:list
      parameters:
      - name: limit
        in: query
        required: false
        schema: {type: number, default: 100, maximum: 250}
      - name: cursor
        in: query
        required: false
        style: form
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                properties:
                  data:
                    type: array
                    items:
                      allOf:
                      - &id002
                        required: [id, name, type, isManaged, isGlobal, isResolvable, resolvableAllowFallback, createdAt,
                          updatedAt]
                        type: object
                        properties:
                          id: {type: string, readOnly: true}
                          name: {type: string}
                          type: {type: string}
                          isManaged: {type: boolean, readOnly: true}
                          isGlobal: {type: boolean, readOnly: true}
                          isResolvable: {type: boolean, readOnly: true}
                          resolvableAllowFallback: {type: boolean, readOnly: true}
                          resolverId: {type: string, nullable: true, readOnly: true}
                          createdAt: {type: string, format: date-time, readOnly: true}
                          updatedAt: {type: string, format: date-time, readOnly: true}
                      - type: object
                        required: [shared]
                        properties:
                          shared:
                            type: array
                            items:
                              type: object
                              required: [id, name, role, createdAt, updatedAt]
                              properties:
                                id: {type: string}
                                name: {type: string}
                                role: {type: string}
                                createdAt: {type: string, format: date-time}
                                updatedAt: {type: string, format: date-time}
                  nextCursor: {type: string, nullable: true}
        '401': {description: ''}
    post:
      x-required-scope: credential:create
      requestBody:
        required: true
        content:
          application/json:
            schema:
              required: [name, type, data]
              type: object
              properties:
                id: {type: string, readOnly: true}
                name: {type: string}
                type: {type: string}
                data: {type: object, writeOnly: true}
                isResolvable: {type: boolean}
                createdAt: {type: string, format: date-time, readOnly: true}
                updatedAt: {type: string, format: date-time, readOnly: true}
                projectId: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id002
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '415': {description: ''}
  /credentials/schema/{credentialTypeName}:
    get:
      x-required-scope: none
      parameters:
      - name: credentialTypeName
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: {type: object}
        '401': {description: ''}
        '404': {description: ''}
  /credentials/{id}:
    get:
      x-required-scope: credential:read
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id002
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
    patch:
      x-required-scope: credential:update
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                name: {type: string}
                type: {type: string}
                data: {type: object, writeOnly: true}
                isGlobal: {type: boolean}
                isResolvable: {type: boolean}
                isPartialData: {type: boolean, default: false}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id002
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
    delete:
      x-required-scope: credential:delete
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                required: [name, type, data]
                type: object
                properties:
                  id: {type: string, readOnly: true}
                  name: {type: string}
                  type: {type: string}
                  data: {type: object, writeOnly: true}
                  isResolvable: {type: boolean}
                  createdAt: {type: string, format: date-time, readOnly: true}
                  updatedAt: {type: string, format: date-time, readOnly: true}
        '401': {description: ''}
        '404': {description: ''}
  /credentials/{id}/test:
    post:
      x-required-scope: credential:read
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [status, message]
                properties:
                  status:
                    type: string
                    enum: [OK, Error]
                  message: {type: string}
        '401': {description: ''}
        '404': {description: ''}
  /credentials/{id}/transfer:
    put:
      x-required-scope: credential:move
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [destinationProjectId]
              properties:
                destinationProjectId: {type: string}
      responses:
        '200': {description: ''}
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
  /data-tables:
    get:
      x-required-scope: dataTable:list
      parameters:
      - name: limit
        in: query
        required: false
        schema: {type: number, default: 100, maximum: 250}
      - name: cursor
        in: query
        required: false
        style: form
        schema: {type: string}
      - name: filter
        in: query
        schema: {type: string, format: jsonString}
      - name: sortBy
        in: query
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                properties:
                  data:
                    type: array
                    items: &id003
                      type: object
                      required: [id, name, columns, projectId, createdAt, updatedAt]
                      properties:
                        id: {type: string}
                        name: {type: string}
                        columns:
                          type: array
                          items:
                            type: object
                            properties:
                              id: {type: string}
                              name: {type: string}
                              type:
                                type: string
                                enum: [string, number, boolean, date]
                              index: {type: integer}
                        projectId: {type: string}
                        createdAt: {type: string, format: date-time}
                        updatedAt: {type: string, format: date-time}
                  nextCursor: {type: string, nullable: true}
        '400': {description: ''}
        '401': {description: ''}
    post:
      x-required-scope: dataTable:create
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, columns]
              properties:
                name: {type: string, minLength: 1, maxLength: 128}
                columns:
                  type: array
                  items:
                    type: object
                    required: [name, type]
                    properties:
                      name: {type: string, minLength: 1}
                      type:
                        type: string
                        enum: [string, number, boolean, date, json]
                projectId: {type: string}
      responses:
        '201':
          description: ''
          content:
            application/json:
              schema: *id003
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '409': {description: ''}
  /data-tables/{dataTableId}:
    get:
      x-required-scope: dataTable:read
      parameters:
      - name: dataTableId
        in: path
        required: true
        schema: {type: string, format: nanoid}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id003
        '401': {description: ''}
        '404': {description: ''}
    patch:
      x-required-scope: dataTable:update
      parameters:
      - name: dataTableId
        in: path
        required: true
        schema: {type: string, format: nanoid}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                name: {type: string, minLength: 1, maxLength: 128}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id003
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
        '409': {description: ''}
    delete:
      x-required-scope: dataTable:delete
      parameters:
      - name: dataTableId
        in: path
        required: true
        schema: {type: string, format: nanoid}
      responses:
        '204': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
  /data-tables/{dataTableId}/columns:
    get:
      x-required-scope: dataTableColumn:read
      parameters:
      - name: dataTableId
        in: path
        required: true
        schema: {type: string, format: nanoid}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: array
                items: &id004
                  type: object
                  required: [id, name, dataTableId, type, index]
                  properties:
                    id: {type: string}
                    name: {type: string}
                    dataTableId: {type: string}
                    type:
                      type: string
                      enum: [string, number, boolean, date]
                    index: {type: integer}
        '401': {description: ''}
        '404': {description: ''}
    post:
      x-required-scope: dataTableColumn:create
      parameters:
      - name: dataTableId
        in: path
        required: true
        schema: {type: string, format: nanoid}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, type]
              properties:
                name: {type: string, minLength: 1, maxLength: 63, pattern: '^[a-zA-Z][a-zA-Z0-9_]*$'}
                type:
                  type: string
                  enum: [string, number, boolean, date]
                index: {type: integer, minimum: 0}
      responses:
        '201':
          description: ''
          content:
            application/json:
              schema: *id004
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
        '409': {description: ''}
  /data-tables/{dataTableId}/columns/{columnId}:
    patch:
      x-required-scope: dataTableColumn:update
      parameters:
      - name: dataTableId
        in: path
        required: true
        schema: {type: string, format: nanoid}
      - name: columnId
        in: path
        required: true
        schema: {type: string, format: nanoid}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              anyOf:
              - required: [name]
              - required: [index]
              properties:
                name: {type: string, minLength: 1, maxLength: 63, pattern: '^[a-zA-Z][a-zA-Z0-9_]*$'}
                index: {type: integer, minimum: 0}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id004
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
        '409': {description: ''}
    delete:
      x-required-scope: dataTableColumn:delete
      parameters:
      - name: dataTableId
        in: path
        required: true
        schema: {type: string, format: nanoid}
      - name: columnId
        in: path
        required: true
        schema: {type: string, format: nanoid}
      responses:
        '204': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
  /data-tables/{dataTableId}/rows:
    get:
      x-required-scope: dataTableRow:read
      parameters:
      - name: dataTableId
        in: path
        required: true
        schema: {type: string, format: nanoid}
      - name: limit
        in: query
        required: false
        schema: {type: number, default: 100, maximum: 250}
      - name: cursor
        in: query
        required: false
        style: form
        schema: {type: string}
      - name: filter
        in: query
        schema: {type: string, format: jsonString}
      - name: sortBy
        in: query
        schema: {type: string}
      - name: search
        in: query
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                properties:
                  data: &id005
                    type: array
                    items: &id008
                      type: object
                      additionalProperties: true
                      properties:
                        id: {type: integer}
                        createdAt: {type: string, format: date-time}
                        updatedAt: {type: string, format: date-time}
                  nextCursor: {type: string, nullable: true}
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
    post:
      x-required-scope: dataTableRow:create
      parameters:
      - name: dataTableId
        in: path
        required: true
        schema: {type: string, format: nanoid}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [data]
              properties:
                data:
                  type: array
                  minItems: 1
                  items: {type: object, additionalProperties: true}
                returnType:
                  type: string
                  enum: [count, id, all]
                  default: count
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                oneOf:
                - type: object
                  properties:
                    count: {type: integer}
                - type: array
                  items: {type: integer}
                - *id005
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
  /data-tables/{dataTableId}/rows/delete:
    delete:
      x-required-scope: dataTableRow:delete
      parameters:
      - name: dataTableId
        in: path
        required: true
        schema: {type: string, format: nanoid}
      - name: filter
        in: query
        required: true
        schema: {type: string, format: jsonString}
      - name: returnData
        in: query
        schema: {type: boolean, default: false}
      - name: dryRun
        in: query
        schema: {type: boolean, default: false}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: &id006
                oneOf:
                - {type: boolean}
                - *id005
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
  /data-tables/{dataTableId}/rows/update:
    patch:
      x-required-scope: dataTableRow:update
      parameters:
      - name: dataTableId
        in: path
        required: true
        schema: {type: string, format: nanoid}
      requestBody:
        required: true
        content:
          application/json:
            schema: &id007
              type: object
              required: [filter, data]
              properties:
                filter:
                  type: object
                  required: [filters]
                  properties:
                    type:
                      type: string
                      enum: [and, or]
                      default: and
                    filters:
                      type: array
                      minItems: 1
                      items:
                        type: object
                        required: [columnName, condition, value]
                        properties:
                          columnName: {type: string}
                          condition:
                            type: string
                            enum: [eq, neq, like, ilike, gt, gte, lt, lte]
                          value: {}
                data: {type: object, additionalProperties: true}
                returnData: {type: boolean, default: false}
                dryRun: {type: boolean, default: false}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id006
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
  /data-tables/{dataTableId}/rows/upsert:
    post:
      x-required-scope: dataTableRow:upsert
      parameters:
      - name: dataTableId
        in: path
        required: true
        schema: {type: string, format: nanoid}
      requestBody:
        required: true
        content:
          application/json:
            schema: *id007
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                oneOf:
                - {type: boolean}
                - allOf:
                  - *id008
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
  /discover:
    get:
      x-required-scope: none
      parameters:
      - name: include
        in: query
        required: false
        schema:
          type: string
          enum: [schemas]
      - name: resource
        in: query
        required: false
        schema: {type: string}
      - name: operation
        in: query
        required: false
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                properties:
                  data:
                    type: object
                    properties:
                      scopes:
                        type: array
                        items: {type: string}
                      resources:
                        type: object
                        additionalProperties:
                          type: object
                          properties:
                            operations:
                              type: array
                              items: {type: string}
                            endpoints:
                              type: array
                              items:
                                type: object
                                properties:
                                  method: {type: string}
                                  path: {type: string}
                                  operationId: {type: string}
                                  requestSchema: {type: object}
                      filters:
                        type: object
                        additionalProperties:
                          type: object
                          properties:
                            description: {type: string}
                            values:
                              type: array
                              items: {type: string}
                      specUrl: {type: string}
        '401': {description: ''}
  /executions:
    get:
      x-required-scope: execution:list
      parameters:
      - name: includeData
        in: query
        required: false
        schema: {type: boolean}
      - name: redactExecutionData
        in: query
        required: false
        schema: {type: boolean}
      - name: status
        in: query
        required: false
        schema:
          type: string
          enum: [canceled, crashed, error, new, running, success, unknown, waiting]
      - name: workflowId
        in: query
        required: false
        schema: {type: string}
      - name: projectId
        in: query
        required: false
        explode: false
        allowReserved: true
        schema: {type: string}
      - name: limit
        in: query
        required: false
        schema: {type: number, default: 100, maximum: 250}
      - name: cursor
        in: query
        required: false
        style: form
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                properties:
                  data:
                    type: array
                    items: &id009
                      type: object
                      properties:
                        id: {type: number}
                        data:
                          type: object
                          additionalProperties: true
                          properties:
                            redactionInfo:
                              type: object
                              nullable: true
                              properties:
                                isRedacted: {type: boolean}
                                reason: {type: string}
                                canReveal: {type: boolean}
                        finished: {type: boolean}
                        mode:
                          type: string
                          enum: [cli, error, integrated, internal, manual, retry, trigger, webhook, evaluation, chat]
                        retryOf: {type: number, nullable: true}
                        retrySuccessId: {type: number, nullable: true}
                        startedAt: {type: string, format: date-time}
                        stoppedAt: {type: string, format: date-time, nullable: true}
                        workflowId: {type: number}
                        waitTill: {type: string, nullable: true, format: date-time}
                        customData: {type: object}
                        status:
                          type: string
                          enum: [canceled, crashed, error, new, running, success, unknown, waiting]
                  nextCursor: {type: string, nullable: true}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
  /executions/stop:
    post:
      x-required-scope: execution:stop
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [status]
              properties:
                status:
                  type: array
                  items:
                    type: string
                    enum: [queued, running, waiting]
                workflowId: {type: string}
                startedAfter: {type: string, format: date-time}
                startedBefore: {type: string, format: date-time}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                properties:
                  stopped: {type: number}
        '400': {description: ''}
        '401': {description: ''}
  /executions/{id}:
    get:
      x-required-scope: execution:read
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: number}
      - name: includeData
        in: query
        required: false
        schema: {type: boolean}
      - name: redactExecutionData
        in: query
        required: false
        schema: {type: boolean}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id009
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
    delete:
      x-required-scope: execution:delete
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: number}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id009
        '401': {description: ''}
        '404': {description: ''}
  /executions/{id}/retry:
    post:
      x-required-scope: execution:retry
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: number}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                loadWorkflow: {type: boolean}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id009
        '401': {description: ''}
        '404': {description: ''}
        '409': {description: ''}
  /executions/{id}/stop:
    post:
      x-required-scope: execution:stop
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: number}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id009
        '401': {description: ''}
        '404': {description: ''}
  /executions/{id}/tags:
    get:
      x-required-scope: executionTags:list
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: number}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: &id010
                type: array
                items: &id016
                  type: object
                  additionalProperties: false
                  required: [name]
                  properties:
                    id: {type: string, readOnly: true}
                    name: {type: string}
                    createdAt: {type: string, format: date-time, readOnly: true}
                    updatedAt: {type: string, format: date-time, readOnly: true}
        '401': {description: ''}
        '404': {description: ''}
    put:
      x-required-scope: executionTags:update
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: number}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: array
              items:
                type: object
                additionalProperties: false
                required: [id]
                properties:
                  id: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id010
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
  /insights/summary:
    get:
      x-required-scope: insights:read
      parameters:
      - name: startDate
        in: query
        required: false
        schema: {type: string, format: date-time}
      - name: endDate
        in: query
        required: false
        schema: {type: string, format: date-time}
      - name: projectId
        in: query
        required: false
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [total, failed, failureRate, timeSaved, averageRunTime]
                properties:
                  total: &id011
                    type: object
                    required: [value, deviation, unit]
                    properties:
                      value: {type: number}
                      deviation: {type: number, nullable: true}
                      unit:
                        type: string
                        enum: [count]
                  failed: *id011
                  failureRate:
                    type: object
                    required: [value, deviation, unit]
                    properties:
                      value: {type: number}
                      deviation: {type: number, nullable: true}
                      unit:
                        type: string
                        enum: [ratio]
                  timeSaved:
                    type: object
                    required: [value, deviation, unit]
                    properties:
                      value: {type: number}
                      deviation: {type: number, nullable: true}
                      unit:
                        type: string
                        enum: [minute]
                  averageRunTime:
                    type: object
                    required: [value, deviation, unit]
                    properties:
                      value: {type: number}
                      deviation: {type: number, nullable: true}
                      unit:
                        type: string
                        enum: [millisecond]
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
  /n8n-packages/export:
    post:
      x-required-scope: workflow:export
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [workflowIds]
              properties:
                workflowIds:
                  type: array
                  minItems: 1
                  maxItems: 300
                  items: {type: string, minLength: 1}
      responses:
        '200':
          description: ''
          content:
            application/gzip:
              schema: {type: string, format: binary}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
  /n8n-packages/import:
    post:
      x-required-scope: workflow:import
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [package, workflowConflictPolicy]
              properties:
                package: {type: string, format: binary}
                projectId: {type: string}
                folderId: {type: string}
                credentialMatchingMode:
                  type: string
                  enum: [id-only]
                  default: id-only
                credentialMissingMode:
                  type: string
                  enum: [must-preexist]
                  default: must-preexist
                credentialBindings: {type: string, default: '{}'}
                workflowConflictPolicy:
                  type: string
                  enum: [new-version, fail, skip]
                workflowIdPolicy:
                  type: string
                  enum: [new, source]
                  default: new
                workflowPublishingPolicy:
                  type: string
                  enum: [preserve-published-state, match-source, publish-all, unpublish-all]
                  default: preserve-published-state
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [package, workflows, bindings]
                properties:
                  package:
                    type: object
                    required: [sourceN8nVersion, sourceId, exportedAt]
                    properties:
                      sourceN8nVersion: {type: string}
                      sourceId: {type: string}
                      exportedAt: {type: string, format: date-time}
                  workflows:
                    type: array
                    items:
                      type: object
                      required: [sourceWorkflowId, localId, name, projectId, parentFolderId, activeVersionId, status]
                      properties:
                        sourceWorkflowId: {type: string}
                        localId: {type: string}
                        name: {type: string}
                        projectId: {type: string}
                        parentFolderId: {type: string, nullable: true}
                        activeVersionId: {type: string, nullable: true}
                        status:
                          type: string
                          enum: [created, updated, skipped]
                  bindings:
                    type: object
                    required: [workflows, credentials]
                    properties:
                      workflows:
                        type: object
                        additionalProperties: {type: string}
                      credentials:
                        type: object
                        additionalProperties: {type: string}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '409':
          description: ''
          content:
            application/json:
              schema: &id012
                type: object
                required: [message, issues]
                properties:
                  message: {type: string}
                  issues:
                    type: array
                    items:
                      oneOf:
                      - type: object
                        required: [type, sourceWorkflowId, existingWorkflowId, name]
                        properties:
                          type:
                            type: string
                            enum: [workflow-conflict]
                          sourceWorkflowId: {type: string}
                          existingWorkflowId: {type: string}
                          name: {type: string}
                      - type: object
                        required: [type, sourceWorkflowId, existingWorkflowId, existingProjectId, isArchived, name]
                        properties:
                          type:
                            type: string
                            enum: [workflow-id-conflict]
                          sourceWorkflowId: {type: string}
                          existingWorkflowId: {type: string}
                          existingProjectId: {type: string, nullable: true}
                          isArchived: {type: boolean}
                          name: {type: string}
                      - type: object
                        required: [type, sourceWorkflowId, existingWorkflowId, existingParentFolderId, targetFolderId, name]
                        properties:
                          type:
                            type: string
                            enum: [workflow-folder-conflict]
                          sourceWorkflowId: {type: string}
                          existingWorkflowId: {type: string}
                          existingParentFolderId: {type: string, nullable: true}
                          targetFolderId: {type: string}
                          name: {type: string}
                      - type: object
                        required: [type, kind, sourceId, usedByWorkflows]
                        properties:
                          type:
                            type: string
                            enum: [credential-unresolved]
                          kind:
                            type: string
                            enum: [not_found, unknown_type, source_not_found]
                          sourceId: {type: string}
                          targetId: {type: string}
                          usedByWorkflows:
                            type: array
                            items: {type: string}
        '422':
          description: ''
          content:
            application/json:
              schema: *id012
  /projects:
    get:
      x-required-scope: project:list
      parameters:
      - name: limit
        in: query
        required: false
        schema: {type: number, default: 100, maximum: 250}
      - name: cursor
        in: query
        required: false
        style: form
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                properties:
                  data:
                    type: array
                    items: &id013
                      type: object
                      additionalProperties: false
                      required: [name]
                      properties:
                        id: {type: string, readOnly: true}
                        name: {type: string}
                        type: {type: string, readOnly: true}
                  nextCursor: {type: string, nullable: true}
        '401': {description: ''}
    post:
      x-required-scope: project:create
      requestBody:
        required: true
        content:
          application/json:
            schema: *id013
      responses:
        '201': {description: ''}
        '400': {description: ''}
        '401': {description: ''}
  /projects/{projectId}:
    put:
      x-required-scope: project:update
      parameters:
      - in: path
        name: projectId
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: *id013
      responses:
        '204': {description: ''}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
    delete:
      x-required-scope: project:delete
      parameters:
      - in: path
        name: projectId
        required: true
        schema: {type: string}
      responses:
        '204': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
  /projects/{projectId}/folders:
    get:
      x-required-scope: folder:list
      parameters:
      - name: projectId
        in: path
        required: true
        schema: {type: string}
      - name: filter
        in: query
        required: false
        schema: {type: string}
      - name: select
        in: query
        required: false
        schema: {type: string}
      - name: sortBy
        in: query
        required: false
        schema:
          type: string
          enum: ['name:asc', 'name:desc', 'createdAt:asc', 'createdAt:desc', 'updatedAt:asc', 'updatedAt:desc']
      - name: skip
        in: query
        required: false
        schema: {type: string}
      - name: take
        in: query
        required: false
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                properties:
                  count: {type: integer}
                  data:
                    type: array
                    items: &id014
                      type: object
                      additionalProperties: false
                      properties:
                        id: {type: string, readOnly: true}
                        name: {type: string}
                        parentFolderId: {type: string, nullable: true}
                        createdAt: {type: string, format: date-time, readOnly: true}
                        updatedAt: {type: string, format: date-time, readOnly: true}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
    post:
      x-required-scope: folder:create
      parameters:
      - name: projectId
        in: path
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [name]
              properties:
                name: {type: string}
                parentFolderId: {type: string}
      responses:
        '201':
          description: ''
          content:
            application/json:
              schema: *id014
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
  /projects/{projectId}/folders/{folderId}:
    get:
      x-required-scope: folder:read
      parameters:
      - name: projectId
        in: path
        required: true
        schema: {type: string}
      - name: folderId
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                properties:
                  id: {type: string, readOnly: true}
                  name: {type: string}
                  parentFolderId: {type: string, nullable: true}
                  createdAt: {type: string, format: date-time, readOnly: true}
                  updatedAt: {type: string, format: date-time, readOnly: true}
                  totalSubFolders: {type: integer}
                  totalWorkflows: {type: integer}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
    patch:
      x-required-scope: folder:update
      parameters:
      - name: projectId
        in: path
        required: true
        schema: {type: string}
      - name: folderId
        in: path
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              minProperties: 1
              properties:
                name: {type: string}
                parentFolderId: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id014
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
    delete:
      x-required-scope: folder:delete
      parameters:
      - name: projectId
        in: path
        required: true
        schema: {type: string}
      - name: folderId
        in: path
        required: true
        schema: {type: string}
      - name: transferToFolderId
        in: query
        required: false
        schema: {type: string}
      responses:
        '204': {description: ''}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
  /projects/{projectId}/users:
    get:
      x-required-scope: user:list
      parameters:
      - name: projectId
        in: path
        required: true
        schema: {type: string}
      - name: limit
        in: query
        required: false
        schema: {type: number, default: 100, maximum: 250}
      - name: cursor
        in: query
        required: false
        style: form
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                properties:
                  data:
                    type: array
                    items:
                      type: object
                      properties:
                        id: {type: string, readOnly: true}
                        email: {type: string, format: email, readOnly: true}
                        firstName: {type: string, maxLength: 32, readOnly: true}
                        lastName: {type: string, maxLength: 32, readOnly: true}
                        createdAt: {type: string, format: date-time, readOnly: true}
                        updatedAt: {type: string, format: date-time, readOnly: true}
                        role: {type: string, readOnly: true}
                  nextCursor: {type: string, nullable: true}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
    post:
      x-required-scope: project:update
      parameters:
      - name: projectId
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [relations]
              properties:
                relations:
                  type: array
                  items:
                    type: object
                    required: [userId, role]
                    properties:
                      userId: {type: string}
                      role: {type: string}
      responses:
        '201': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
  /projects/{projectId}/users/{userId}:
    patch:
      x-required-scope: project:update
      parameters:
      - name: projectId
        in: path
        required: true
        schema: {type: string}
      - name: userId
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [role]
              properties:
                role: {type: string}
      responses:
        '204': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
    delete:
      x-required-scope: project:update
      parameters:
      - name: projectId
        in: path
        required: true
        schema: {type: string}
      - name: userId
        in: path
        required: true
        schema: {type: string}
      responses:
        '204': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
  /source-control/pull:
    post:
      x-required-scope: sourceControl:pull
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                force: {type: boolean}
                autoPublish:
                  type: string
                  enum: [none, all, published]
                  default: none
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: &id015
                type: array
                items:
                  type: object
                  required: [file, id, name, type, status, location, conflict, updatedAt]
                  properties:
                    file: {type: string}
                    id: {type: string}
                    name: {type: string}
                    type:
                      type: string
                      enum: [credential, workflow, tags, variables, file, folders, project, datatable]
                    status:
                      type: string
                      enum: [new, modified, deleted, created, renamed, conflicted, ignored, staged, unknown]
                    location:
                      type: string
                      enum: [local, remote]
                    conflict: {type: boolean}
                    updatedAt: {type: string}
                    pushed: {type: boolean}
                    isLocalPublished: {type: boolean}
                    isRemoteArchived: {type: boolean}
                    parentFolderId: {type: string, nullable: true}
                    folderPath:
                      type: array
                      items: {type: string}
                    owner:
                      type: object
                      required: [type, projectId, projectName]
                      properties:
                        type:
                          type: string
                          enum: [personal, team]
                        projectId: {type: string}
                        projectName: {type: string}
                    publishingError: {type: string}
        '400': {description: ''}
        '409':
          description: ''
          content:
            application/json:
              schema: *id015
  /tags:
    get:
      x-required-scope: tag:list
      parameters:
      - name: limit
        in: query
        required: false
        schema: {type: number, default: 100, maximum: 250}
      - name: cursor
        in: query
        required: false
        style: form
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                properties:
                  data: *id010
                  nextCursor: {type: string, nullable: true}
        '401': {description: ''}
    post:
      x-required-scope: tag:create
      requestBody:
        required: true
        content:
          application/json:
            schema: *id016
      responses:
        '201':
          description: ''
          content:
            application/json:
              schema: *id016
        '400': {description: ''}
        '401': {description: ''}
        '409': {description: ''}
  /tags/{id}:
    get:
      x-required-scope: tag:read
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id016
        '401': {description: ''}
        '404': {description: ''}
    put:
      x-required-scope: tag:update
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: *id016
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id016
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
        '409': {description: ''}
    delete:
      x-required-scope: tag:delete
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id016
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
  /users:
    get:
      x-required-scope: user:list
      parameters:
      - name: limit
        in: query
        required: false
        schema: {type: number, default: 100, maximum: 250}
      - name: offset
        in: query
        required: false
        schema: {type: number, default: 0, minimum: 0}
      - name: cursor
        in: query
        required: false
        style: form
        schema: {type: string}
      - name: includeRole
        in: query
        required: false
        schema: {type: boolean, default: false}
      - name: projectId
        in: query
        required: false
        explode: false
        allowReserved: true
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                properties:
                  data:
                    type: array
                    items: &id017
                      required: [email]
                      type: object
                      properties:
                        id: {type: string, readOnly: true}
                        email: {type: string, format: email}
                        firstName: {maxLength: 32, type: string, readOnly: true}
                        lastName: {maxLength: 32, type: string, readOnly: true}
                        isPending: {type: boolean, readOnly: true}
                        createdAt: {type: string, format: date-time, readOnly: true}
                        updatedAt: {type: string, format: date-time, readOnly: true}
                        role: {type: string, readOnly: true}
                        mfaEnabled: {type: boolean, readOnly: true}
                  nextCursor: {type: string, nullable: true}
        '401': {description: ''}
    post:
      x-required-scope: user:create
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: array
              items:
                type: object
                required: [email]
                properties:
                  email: {type: string, format: email}
                  role: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                properties:
                  user:
                    type: object
                    properties:
                      id: {type: string}
                      email: {type: string}
                      inviteAcceptUrl: {type: string}
                      emailSent: {type: boolean}
                  error: {type: string}
        '401': {description: ''}
        '403': {description: ''}
  /users/{id}:
    get:
      x-required-scope: user:read
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string, format: identifier}
      - name: includeRole
        in: query
        required: false
        schema: {type: boolean, default: false}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id017
        '401': {description: ''}
    delete:
      x-required-scope: user:delete
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string, format: identifier}
      responses:
        '204': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
  /users/{id}/role:
    patch:
      x-required-scope: user:changeRole
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string, format: identifier}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [newRoleName]
              properties:
                newRoleName: {type: string}
      responses:
        '200': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
  /variables:
    get:
      x-required-scope: variable:list
      parameters:
      - name: limit
        in: query
        required: false
        schema: {type: number, default: 100, maximum: 250}
      - name: cursor
        in: query
        required: false
        style: form
        schema: {type: string}
      - name: projectId
        in: query
        required: false
        explode: false
        allowReserved: true
        schema: {type: string}
      - name: state
        in: query
        required: false
        schema:
          type: string
          enum: [empty]
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                properties:
                  data:
                    type: array
                    items:
                      type: object
                      additionalProperties: false
                      required: [key, value]
                      properties:
                        id: {type: string, readOnly: true}
                        key: {type: string}
                        value: {type: string}
                        type: {type: string, readOnly: true}
                        project: *id013
                  nextCursor: {type: string, nullable: true}
        '401': {description: ''}
    post:
      x-required-scope: variable:create
      requestBody:
        required: true
        content:
          application/json:
            schema: &id018
              type: object
              additionalProperties: false
              required: [key, value]
              properties:
                id: {type: string, readOnly: true}
                key: {type: string}
                value: {type: string}
                type: {type: string, readOnly: true}
                projectId: {type: string, nullable: true}
      responses:
        '201': {description: ''}
        '400': {description: ''}
        '401': {description: ''}
  /variables/{id}:
    put:
      x-required-scope: variable:update
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: *id018
      responses:
        '204': {description: ''}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
    delete:
      x-required-scope: variable:delete
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '204': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
  /workflows:
    get:
      x-required-scope: workflow:list
      parameters:
      - name: active
        in: query
        schema: {type: boolean}
      - name: tags
        in: query
        required: false
        explode: false
        allowReserved: true
        schema: {type: string}
      - name: name
        in: query
        required: false
        explode: false
        allowReserved: true
        schema: {type: string}
      - name: projectId
        in: query
        required: false
        explode: false
        allowReserved: true
        schema: {type: string}
      - name: excludePinnedData
        in: query
        required: false
        schema: {type: boolean}
      - name: limit
        in: query
        required: false
        schema: {type: number, default: 100, maximum: 250}
      - name: cursor
        in: query
        required: false
        style: form
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                properties:
                  data:
                    type: array
                    items: &id026
                      type: object
                      additionalProperties: false
                      required: [name, nodes, connections, settings]
                      properties:
                        id: {type: string, readOnly: true}
                        name: {type: string}
                        description: {type: string}
                        active: {type: boolean, readOnly: true}
                        createdAt: {type: string, format: date-time, readOnly: true}
                        updatedAt: {type: string, format: date-time, readOnly: true}
                        isArchived: {type: boolean, readOnly: true}
                        versionId: {type: string, readOnly: true}
                        triggerCount: {type: integer, readOnly: true}
                        nodes: &id020
                          type: array
                          items: &id019
                            type: object
                            additionalProperties: false
                            properties:
                              id: {type: string}
                              name: {type: string}
                              webhookId: {type: string}
                              disabled: {type: boolean}
                              notesInFlow: {type: boolean}
                              notes: {type: string}
                              type: {type: string}
                              typeVersion: {type: number}
                              executeOnce: {type: boolean}
                              alwaysOutputData: {type: boolean}
                              retryOnFail: {type: boolean}
                              maxTries: {type: number}
                              waitBetweenTries: {type: number}
                              continueOnFail: {type: boolean, deprecated: true}
                              onError: {type: string}
                              position:
                                type: array
                                items: {type: number}
                              parameters: {type: object, additionalProperties: true}
                              credentials: {type: object}
                              customTelemetryTags:
                                type: object
                                additionalProperties: false
                                properties:
                                  tag:
                                    type: array
                                    items:
                                      type: object
                                      additionalProperties: false
                                      required: [key, value]
                                      properties:
                                        key: {type: string}
                                        value: {type: string}
                              createdAt: {type: string, format: date-time, readOnly: true}
                              updatedAt: {type: string, format: date-time, readOnly: true}
                        connections: {type: object}
                        settings: &id021
                          type: object
                          additionalProperties: false
                          properties:
                            saveExecutionProgress: {type: boolean}
                            saveManualExecutions: {type: boolean}
                            saveDataErrorExecution:
                              type: string
                              enum: [all, none]
                            saveDataSuccessExecution:
                              type: string
                              enum: [all, none]
                            executionTimeout: {type: number, maxLength: 3600}
                            errorWorkflow: {type: string}
                            timezone: {type: string}
                            executionOrder: {type: string}
                            callerPolicy:
                              type: string
                              enum: [any, none, workflowsFromAList, workflowsFromSameOwner]
                            callerIds: {type: string}
                            timeSavedPerExecution: {type: number}
                            redactionPolicy:
                              type: string
                              enum: [none, non-manual, manual-only, all]
                            availableInMCP: {type: boolean}
                            customTelemetryTags:
                              type: array
                              items:
                                type: object
                                additionalProperties: false
                                required: [key, value]
                                properties:
                                  key: {type: string}
                                  value: {type: string}
                        staticData:
                          anyOf:
                          - {type: string, format: jsonString, nullable: true}
                          - {type: object, nullable: true}
                        pinData: {type: object, nullable: true}
                        meta: &id022
                          type: object
                          nullable: true
                          readOnly: true
                          properties:
                            onboardingId: {type: string}
                            templateId: {type: string}
                            instanceId: {type: string}
                            templateCredsSetupCompleted: {type: boolean}
                        tags: &id023
                          type: array
                          readOnly: true
                          items: *id016
                        shared: &id024
                          type: array
                          items:
                            type: object
                            additionalProperties: false
                            properties:
                              role: {type: string}
                              workflowId: {type: string}
                              projectId: {type: string}
                              project:
                                type: object
                                properties:
                                  id: {type: string, readOnly: true}
                                  name: {type: string}
                                  type: {type: string, readOnly: true}
                              createdAt: {type: string, format: date-time, readOnly: true}
                              updatedAt: {type: string, format: date-time, readOnly: true}
                        activeVersion: &id025
                          type: object
                          readOnly: true
                          nullable: true
                          additionalProperties: false
                          properties:
                            versionId: {type: string, readOnly: true}
                            workflowId: {type: string, readOnly: true}
                            nodes: &id027
                              type: array
                              readOnly: true
                              items: *id019
                            connections: {type: object, readOnly: true}
                            authors: {type: string, readOnly: true}
                            createdAt: {type: string, format: date-time, readOnly: true}
                            updatedAt: {type: string, format: date-time, readOnly: true}
                  nextCursor: {type: string, nullable: true}
        '401': {description: ''}
    post:
      x-required-scope: workflow:create
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [name, nodes, connections, settings]
              properties:
                id: {type: string, readOnly: true}
                name: {type: string}
                active: {type: boolean, readOnly: true}
                createdAt: {type: string, format: date-time, readOnly: true}
                updatedAt: {type: string, format: date-time, readOnly: true}
                isArchived: {type: boolean, readOnly: true}
                versionId: {type: string, readOnly: true}
                triggerCount: {type: integer, readOnly: true}
                nodes: *id020
                connections: {type: object}
                settings: *id021
                staticData:
                  anyOf:
                  - {type: string, format: jsonString, nullable: true}
                  - {type: object, nullable: true}
                pinData: {type: object, nullable: true}
                projectId: {type: string}
                meta: *id022
                tags: *id023
                shared: *id024
                activeVersion: *id025
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id026
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
  /workflows/{id}:
    get:
      x-required-scope: workflow:read
      parameters:
      - name: excludePinnedData
        in: query
        required: false
        schema: {type: boolean}
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id026
        '401': {description: ''}
        '404': {description: ''}
    put:
      x-required-scope: workflow:update
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: *id026
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id026
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
    delete:
      x-required-scope: workflow:delete
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id026
        '401': {description: ''}
        '404': {description: ''}
  /workflows/{id}/activate:
    post:
      x-required-scope: workflow:activate
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                versionId: {type: string}
                name: {type: string}
                description: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id026
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
  /workflows/{id}/archive:
    post:
      x-required-scope: workflow:delete
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id026
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
  /workflows/{id}/deactivate:
    post:
      x-required-scope: workflow:deactivate
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id026
        '401': {description: ''}
        '404': {description: ''}
  /workflows/{id}/tags:
    get:
      x-required-scope: workflowTags:list
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id010
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
    put:
      x-required-scope: workflowTags:update
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: array
              items:
                type: object
                additionalProperties: false
                required: [id]
                properties:
                  id: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id010
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
  /workflows/{id}/transfer:
    put:
      x-required-scope: workflow:move
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [destinationProjectId]
              properties:
                destinationProjectId: {type: string}
      responses:
        '200': {description: ''}
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
  /workflows/{id}/unarchive:
    post:
      x-required-scope: workflow:delete
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id026
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
  /workflows/{id}/{versionId}:
    get:
      x-required-scope: workflow:read
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      - name: versionId
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [versionId, workflowId, nodes, connections, authors]
                properties:
                  versionId: {type: string, readOnly: true}
                  workflowId: {type: string, readOnly: true}
                  nodes: *id027
                  connections: {type: object, readOnly: true}
                  authors: {type: string, readOnly: true}
                  name: {type: string, nullable: true}
                  description: {type: string, nullable: true}
                  createdAt: {type: string, format: date-time, readOnly: true}
                  updatedAt: {type: string, format: date-time, readOnly: true}
        '401': {description: ''}
        '404': {description: ''}
