# Extracted from n8n's OpenAPI description by `nox -s add_n8n_version`. Do not edit.
openapi: 3.0.0
info: {title: n8n, version: 2.34.6}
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
  /data-tables/{dataTableId}/rows/clear:
    delete:
      x-required-scope: dataTableRow:delete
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
                type: object
                properties:
                  deletedCount: {type: integer}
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
      - name: ignoreDataSizeLimit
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
      - name: ignoreDataSizeLimit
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
                items: &id027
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
      x-required-scope: project:export,workflow:export
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                workflowIds:
                  type: array
                  maxItems: 300
                  items: {type: string, minLength: 1}
                folderIds:
                  type: array
                  maxItems: 300
                  items: {type: string, minLength: 1}
                projectIds:
                  type: array
                  items: {type: string, minLength: 1}
                includeVariableValues: {type: boolean, default: true}
                includeTags: {type: boolean, default: true}
                missingWorkflowDependencyPolicy:
                  type: string
                  enum: [fail, reference-only, include-in-package]
                  default: fail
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
                  enum: [id-only, name-and-type, type-only]
                  default: id-only
                credentialMissingMode:
                  type: string
                  enum: [must-preexist, create-stub]
                  default: create-stub
                bindings: {type: string, default: '{}'}
                workflowConflictPolicy:
                  type: string
                  enum: [new-version, fail, skip]
                workflowIdPolicy:
                  type: string
                  enum: [new, source]
                  default: source
                missingNodeTypeMode:
                  type: string
                  enum: [fail, import-anyway]
                  default: fail
                workflowPublishingPolicy:
                  type: string
                  enum: [preserve-published-state, match-source, publish-all, unpublish-all]
                  default: preserve-published-state
                folderConflictPolicy:
                  type: string
                  enum: [merge, fail]
                  default: merge
                dataTableMatchingMode:
                  type: string
                  enum: [by-id]
                  default: by-id
                dataTableMissingMode:
                  type: string
                  enum: [create, must-preexist, do-nothing]
                  default: create
                dataTableSchemaConflictPolicy:
                  type: string
                  enum: [keep-existing, fail]
                  default: keep-existing
                variableMissingMode:
                  type: string
                  enum: [do-nothing, must-preexist, create-stub]
                  default: do-nothing
                variableParentPolicy:
                  type: string
                  enum: [project, global]
                tagMissingMode:
                  type: string
                  enum: [create, do-nothing]
                  default: create
                tagConflictPolicy:
                  type: string
                  enum: [skip, fail, rename]
                  default: skip
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [package, workflows, folders, projects, bindings, credentials, variables, tags]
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
                      required: [sourceWorkflowId, localId, name, projectId, parentFolderId, activeVersionId, publishing,
                        status]
                      properties:
                        sourceWorkflowId: {type: string}
                        localId: {type: string}
                        name: {type: string}
                        projectId: {type: string}
                        parentFolderId: {type: string, nullable: true}
                        activeVersionId: {type: string, nullable: true}
                        publishing:
                          type: object
                          required: [state]
                          properties:
                            state:
                              type: string
                              enum: [published, unpublished, unchanged, blocked, failed]
                            error: {type: string}
                            blockedReason:
                              type: string
                              enum: [stub-credential, missing-node-type]
                            skippedPublishReason:
                              type: string
                              enum: [stub-credential, missing-node-type]
                        status:
                          type: string
                          enum: [created, updated, skipped]
                  folders:
                    type: array
                    items:
                      type: object
                      required: [sourceFolderId, localId, name, parentFolderId, status]
                      properties:
                        sourceFolderId: {type: string}
                        localId: {type: string}
                        name: {type: string}
                        parentFolderId: {type: string, nullable: true}
                        status:
                          type: string
                          enum: [created, skipped]
                  projects:
                    type: array
                    items:
                      type: object
                      required: [sourceProjectId, localId, name, status]
                      properties:
                        sourceProjectId: {type: string}
                        localId: {type: string}
                        name: {type: string}
                        status:
                          type: string
                          enum: [created, updated]
                  credentials:
                    type: object
                    required: [matched, stubbed]
                    properties:
                      matched:
                        type: array
                        items: {type: string}
                      stubbed:
                        type: array
                        items: {type: string}
                  variables:
                    type: object
                    required: [matched, missing, stubbed]
                    properties:
                      matched:
                        type: array
                        items: {type: string}
                      missing:
                        type: array
                        items: {type: string}
                      stubbed:
                        type: array
                        items: {type: string}
                  tags:
                    type: object
                    required: [matched, created, renamed, skipped]
                    properties:
                      matched:
                        type: array
                        items: {type: string}
                      created:
                        type: array
                        items: {type: string}
                      renamed:
                        type: array
                        items: {type: string}
                      skipped:
                        type: array
                        items: {type: string}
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
                        required: [type, kind, sourceFolderId, name]
                        properties:
                          type:
                            type: string
                            enum: [folder-conflict]
                          kind:
                            type: string
                            enum: [parent-mismatch, id-in-other-project, fail-policy]
                          sourceFolderId: {type: string}
                          name: {type: string}
                          existingParentFolderId: {type: string, nullable: true}
                          expectedParentFolderId: {type: string, nullable: true}
                          existingProjectId: {type: string, nullable: true}
                      - type: object
                        required: [type, nodeType, typeVersion, usedByWorkflows]
                        properties:
                          type:
                            type: string
                            enum: [missing-node-type]
                          nodeType: {type: string}
                          typeVersion: {type: number}
                          usedByWorkflows:
                            type: array
                            items: {type: string}
                      - type: object
                        required: [type, kind, sourceId, usedByWorkflows]
                        properties:
                          type:
                            type: string
                            enum: [credential-unresolved]
                          kind:
                            type: string
                            enum: [not_found, unknown_type, source_not_found, type_mismatch]
                          sourceId: {type: string}
                          targetId: {type: string}
                          expectedType: {type: string}
                          actualType: {type: string}
                          usedByWorkflows:
                            type: array
                            items: {type: string}
                      - type: object
                        required: [type, kind, usedByWorkflows]
                        properties:
                          type:
                            type: string
                            enum: [tag-unresolved]
                          kind:
                            type: string
                            enum: [rename-drift, name-collision, invalid-name, invalid-id, permission-denied]
                          sourceId: {type: string}
                          name: {type: string}
                          missingScope:
                            type: string
                            enum: ['tag:create', 'tag:update']
                          existingTagId: {type: string}
                          existingName: {type: string}
                          usedByWorkflows:
                            type: array
                            items: {type: string}
                      - type: object
                        required: [type, name, usedByWorkflows]
                        properties:
                          type:
                            type: string
                            enum: [variable-unresolved]
                          name: {type: string}
                          usedByWorkflows:
                            type: array
                            items: {type: string}
                      - type: object
                        required: [type, limit, remaining, requested, names, usedByWorkflows]
                        properties:
                          type:
                            type: string
                            enum: [variable-limit-exceeded]
                          limit: {type: integer}
                          remaining: {type: integer}
                          requested: {type: integer}
                          names:
                            type: array
                            items: {type: string}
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
  /settings/ldap:
    get:
      x-required-scope: ldap:manage
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: &id015
                type: object
                additionalProperties: false
                required: [loginEnabled, loginLabel, connectionUrl, allowUnauthorizedCerts, connectionSecurity, connectionPort,
                  baseDn, bindingAdminDn, bindingAdminPassword, firstNameAttribute, lastNameAttribute, emailAttribute, loginIdAttribute,
                  ldapIdAttribute, userFilter, synchronizationEnabled, synchronizationInterval, searchPageSize, searchTimeout,
                  enforceEmailUniqueness]
                properties:
                  loginEnabled: {type: boolean}
                  loginLabel: {type: string}
                  connectionUrl: {type: string}
                  allowUnauthorizedCerts: {type: boolean}
                  connectionSecurity:
                    type: string
                    enum: [none, tls, startTls]
                  connectionPort: {type: integer}
                  baseDn: {type: string}
                  bindingAdminDn: {type: string}
                  bindingAdminPassword: {type: string}
                  firstNameAttribute: {type: string}
                  lastNameAttribute: {type: string}
                  emailAttribute: {type: string}
                  loginIdAttribute: {type: string}
                  ldapIdAttribute: {type: string}
                  userFilter: {type: string}
                  synchronizationEnabled: {type: boolean}
                  synchronizationInterval: {type: integer}
                  searchPageSize: {type: integer}
                  searchTimeout: {type: integer}
                  enforceEmailUniqueness: {type: boolean}
        '401': {description: ''}
        '403': {description: ''}
    put:
      x-required-scope: ldap:manage
      requestBody:
        required: true
        content:
          application/json:
            schema: *id015
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id015
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
  /settings/ldap/sync:
    get:
      x-required-scope: ldap:sync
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
                    items: &id016
                      type: object
                      additionalProperties: false
                      required: [id, runMode, status, startedAt, endedAt, scanned, created, updated, disabled, error]
                      properties:
                        id: {type: integer}
                        runMode:
                          type: string
                          enum: [dry, live]
                        status: {type: string}
                        startedAt: {type: string, format: date-time}
                        endedAt: {type: string, format: date-time}
                        scanned: {type: integer}
                        created: {type: integer}
                        updated: {type: integer}
                        disabled: {type: integer}
                        error: {type: string}
                  nextCursor: {type: string, nullable: true}
        '401': {description: ''}
        '403': {description: ''}
    post:
      x-required-scope: ldap:sync
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [type]
              properties:
                type:
                  type: string
                  enum: [live, dry]
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id016
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
  /settings/log-streaming/destinations:
    get:
      x-required-scope: eventBusDestination:list
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [data]
                properties:
                  data:
                    type: array
                    items: &id019
                      type: object
                      oneOf:
                      - allOf:
                        - &id018
                          type: object
                          properties:
                            id: {type: string, readOnly: true}
                            label: {type: string}
                            enabled: {type: boolean}
                            subscribedEvents:
                              type: array
                              items: {type: string}
                            anonymizeAuditMessages: {type: boolean}
                            circuitBreaker:
                              type: object
                              additionalProperties: true
                              properties:
                                maxFailures: {type: integer}
                                failureWindow: {type: integer}
                        - type: object
                          additionalProperties: true
                          required: [type, url]
                          properties:
                            type:
                              type: string
                              enum: [webhook]
                            url: {type: string, format: uri}
                            method: {type: string}
                            sendHeaders: {type: boolean}
                            specifyHeaders: {type: string}
                            headerParameters: &id017
                              type: object
                              additionalProperties: true
                              properties:
                                parameters:
                                  type: array
                                  items:
                                    type: object
                                    required: [name, value]
                                    properties:
                                      name: {type: string}
                                      value: {}
                            jsonHeaders: {type: string}
                            sendQuery: {type: boolean}
                            specifyQuery: {type: string}
                            queryParameters: *id017
                            jsonQuery: {type: string}
                            options:
                              type: object
                              additionalProperties: true
                              properties:
                                timeout: {type: integer}
                                allowUnauthorizedCerts: {type: boolean}
                                queryParameterArrays:
                                  type: string
                                  enum: [indices, brackets, repeat]
                                redirect:
                                  type: object
                                  additionalProperties: true
                                  properties:
                                    redirect:
                                      type: object
                                      additionalProperties: true
                                      properties:
                                        followRedirects: {type: boolean}
                                        maxRedirects: {type: integer}
                                proxy:
                                  type: object
                                  additionalProperties: true
                                  properties:
                                    proxy:
                                      type: object
                                      additionalProperties: true
                                      properties:
                                        protocol:
                                          type: string
                                          enum: [https, http]
                                        host: {type: string}
                                        port: {type: integer}
                                socket:
                                  type: object
                                  additionalProperties: true
                                  properties:
                                    keepAlive: {type: boolean}
                                    maxSockets: {type: integer}
                                    maxFreeSockets: {type: integer}
                      - allOf:
                        - *id018
                        - type: object
                          additionalProperties: true
                          required: [type, host]
                          properties:
                            type:
                              type: string
                              enum: [syslog]
                            host: {type: string}
                            port: {type: integer}
                            protocol:
                              type: string
                              enum: [udp, tcp, tls]
                            facility: {type: integer, minimum: 0, maximum: 23}
                            app_name: {type: string}
                            tlsCa: {type: string}
                      - allOf:
                        - *id018
                        - type: object
                          additionalProperties: true
                          required: [type, dsn]
                          properties:
                            type:
                              type: string
                              enum: [sentry]
                            dsn: {type: string, format: uri}
        '401': {description: ''}
        '403': {description: ''}
    post:
      x-required-scope: eventBusDestination:create
      requestBody:
        required: true
        content:
          application/json:
            schema: *id019
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id019
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '409': {description: ''}
  /settings/log-streaming/destinations/{id}:
    get:
      x-required-scope: eventBusDestination:read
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
              schema: *id019
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
    put:
      x-required-scope: eventBusDestination:update
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: *id019
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id019
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '409': {description: ''}
    delete:
      x-required-scope: eventBusDestination:delete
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
              schema: *id019
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '409': {description: ''}
  /settings/log-streaming/destinations/{id}/test:
    post:
      x-required-scope: eventBusDestination:test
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
                additionalProperties: false
                required: [success]
                properties:
                  success: {type: boolean}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
  /settings/log-streaming/event-types:
    get:
      x-required-scope: eventBusDestination:list
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [data]
                properties:
                  data:
                    type: array
                    items: {type: string}
        '401': {description: ''}
        '403': {description: ''}
  /settings/otel:
    get:
      x-required-scope: otel:manage
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: &id020
                type: object
                additionalProperties: false
                required: [enabled, exporterEndpoint, exporterTracingPath, exporterServiceName, exporterHeaders, tracesSampleRate,
                  startupConnectivityTimeoutMs, includeNodeSpans, injectOutbound, productionExecutionsOnly]
                properties:
                  enabled: {type: boolean}
                  exporterEndpoint: {type: string, format: uri}
                  exporterTracingPath: {type: string}
                  exporterServiceName: {type: string, minLength: 1}
                  exporterHeaders: {type: string}
                  tracesSampleRate: {type: number, minimum: 0, maximum: 1}
                  startupConnectivityTimeoutMs: {type: integer, minimum: 0}
                  includeNodeSpans: {type: boolean}
                  injectOutbound: {type: boolean}
                  productionExecutionsOnly: {type: boolean}
        '401': {description: ''}
        '403': {description: ''}
    put:
      x-required-scope: otel:manage
      requestBody:
        required: true
        content:
          application/json:
            schema: *id020
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id020
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '409': {description: ''}
  /settings/otel/test-trace:
    post:
      x-required-scope: otel:manage
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [exporterEndpoint, exporterTracingPath, exporterServiceName, exporterHeaders, startupConnectivityTimeoutMs]
              properties:
                exporterEndpoint: {type: string, format: uri}
                exporterTracingPath: {type: string}
                exporterServiceName: {type: string, minLength: 1}
                exporterHeaders: {type: string}
                startupConnectivityTimeoutMs: {type: integer, minimum: 0}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [success]
                properties:
                  success: {type: boolean}
                  error: {type: string}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
  /settings/security-policy:
    get:
      x-required-scope: securitySettings:manage
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: &id021
                type: object
                additionalProperties: false
                required: [personalSpacePublishing, personalSpaceSharing, publishedPersonalWorkflowsCount, sharedPersonalWorkflowsCount,
                  sharedPersonalCredentialsCount, redactionEnforcement]
                properties:
                  personalSpacePublishing: {type: boolean}
                  personalSpaceSharing: {type: boolean}
                  publishedPersonalWorkflowsCount: {type: integer, readOnly: true}
                  sharedPersonalWorkflowsCount: {type: integer, readOnly: true}
                  sharedPersonalCredentialsCount: {type: integer, readOnly: true}
                  redactionEnforcement:
                    type: object
                    additionalProperties: false
                    required: [floor]
                    properties:
                      floor:
                        type: string
                        enum: ['off', production, all]
        '401': {description: ''}
        '403': {description: ''}
    put:
      x-required-scope: securitySettings:manage
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [personalSpacePublishing, personalSpaceSharing, redactionEnforcement]
              properties:
                personalSpacePublishing: {type: boolean}
                personalSpaceSharing: {type: boolean}
                redactionEnforcement:
                  type: object
                  additionalProperties: false
                  required: [floor]
                  properties:
                    floor:
                      type: string
                      enum: ['off', production, all]
                publishedPersonalWorkflowsCount: {type: integer}
                sharedPersonalWorkflowsCount: {type: integer}
                sharedPersonalCredentialsCount: {type: integer}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id021
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '409': {description: ''}
  /settings/sso/oidc:
    get:
      x-required-scope: oidc:manage
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: &id022
                type: object
                additionalProperties: false
                required: [clientId, clientSecret, discoveryEndpoint, loginEnabled, prompt, authenticationContextClassReference,
                  additionalScopes, emailVerifiedRequired, rpInitiatedLogoutEnabled]
                properties:
                  clientId: {type: string}
                  clientSecret: {type: string}
                  discoveryEndpoint: {type: string, format: uri}
                  loginEnabled: {type: boolean}
                  prompt:
                    type: string
                    enum: [none, login, consent, select_account, create]
                  authenticationContextClassReference:
                    type: array
                    items: {type: string}
                  additionalScopes: {type: string}
                  emailVerifiedRequired: {type: boolean}
                  rpInitiatedLogoutEnabled: {type: boolean}
        '401': {description: ''}
        '403': {description: ''}
    put:
      x-required-scope: oidc:manage
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [clientId, clientSecret, discoveryEndpoint, loginEnabled, prompt, authenticationContextClassReference,
                additionalScopes, emailVerifiedRequired, rpInitiatedLogoutEnabled]
              properties:
                clientId: {type: string, minLength: 1}
                clientSecret: {type: string, minLength: 1}
                discoveryEndpoint: {type: string, format: uri}
                loginEnabled: {type: boolean}
                prompt:
                  type: string
                  enum: [none, login, consent, select_account, create]
                authenticationContextClassReference:
                  type: array
                  items: {type: string}
                additionalScopes: {type: string}
                emailVerifiedRequired: {type: boolean}
                rpInitiatedLogoutEnabled: {type: boolean}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id022
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '409': {description: ''}
  /settings/sso/saml:
    get:
      x-required-scope: saml:manage
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: &id025
                type: object
                additionalProperties: false
                required: [entityID, returnUrl, mapping, metadata, metadataUrl, ignoreSSL, loginBinding, loginEnabled, loginLabel,
                  authnRequestsSigned, wantAssertionsSigned, wantMessageSigned, signingPrivateKey, signingCertificate, acsBinding,
                  signatureConfig, relayState]
                properties:
                  entityID: {type: string, readOnly: true}
                  returnUrl: {type: string, readOnly: true}
                  mapping: &id023
                    type: object
                    additionalProperties: false
                    required: [email, firstName, lastName, userPrincipalName, n8nInstanceRole, n8nProjectRoles]
                    properties:
                      email: {type: string}
                      firstName: {type: string}
                      lastName: {type: string}
                      userPrincipalName: {type: string}
                      n8nInstanceRole: {type: string}
                      n8nProjectRoles:
                        type: array
                        items: {type: string}
                  metadata: {type: string}
                  metadataUrl: {type: string}
                  ignoreSSL: {type: boolean}
                  loginBinding:
                    type: string
                    enum: [redirect, post]
                  loginEnabled: {type: boolean}
                  loginLabel: {type: string}
                  authnRequestsSigned: {type: boolean}
                  wantAssertionsSigned: {type: boolean}
                  wantMessageSigned: {type: boolean}
                  signingPrivateKey: {type: string}
                  signingCertificate: {type: string}
                  acsBinding:
                    type: string
                    enum: [redirect, post]
                  signatureConfig: &id024
                    type: object
                    additionalProperties: false
                    required: [prefix, location]
                    properties:
                      prefix: {type: string}
                      location:
                        type: object
                        additionalProperties: false
                        required: [reference, action]
                        properties:
                          reference: {type: string}
                          action:
                            type: string
                            enum: [before, after, prepend, append]
                  relayState: {type: string}
        '401': {description: ''}
        '403': {description: ''}
    put:
      x-required-scope: saml:manage
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [mapping, metadata, metadataUrl, ignoreSSL, loginBinding, loginEnabled, loginLabel, authnRequestsSigned,
                wantAssertionsSigned, wantMessageSigned, signingPrivateKey, signingCertificate, acsBinding, signatureConfig,
                relayState]
              properties:
                mapping: *id023
                metadata: {type: string}
                metadataUrl: {type: string}
                ignoreSSL: {type: boolean}
                loginBinding:
                  type: string
                  enum: [redirect, post]
                loginEnabled: {type: boolean}
                loginLabel: {type: string}
                authnRequestsSigned: {type: boolean}
                wantAssertionsSigned: {type: boolean}
                wantMessageSigned: {type: boolean}
                signingPrivateKey: {type: string}
                signingCertificate: {type: string}
                acsBinding:
                  type: string
                  enum: [redirect, post]
                signatureConfig: *id024
                relayState: {type: string}
                entityID: {type: string}
                returnUrl: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id025
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '409': {description: ''}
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
              schema: &id026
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
              schema: *id026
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
            schema: *id027
      responses:
        '201':
          description: ''
          content:
            application/json:
              schema: *id027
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
              schema: *id027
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
            schema: *id027
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id027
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
              schema: *id027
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
                    items: &id028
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
              schema: *id028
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
            schema: &id029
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
            schema: *id029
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
                    items: &id039
                      type: object
                      additionalProperties: false
                      required: [name, nodes, connections, settings]
                      properties:
                        id: {type: string, readOnly: true}
                        name: {type: string}
                        description: {type: string}
                        parentFolderId: {type: string, nullable: true, writeOnly: true}
                        active: {type: boolean, readOnly: true}
                        createdAt: {type: string, format: date-time, readOnly: true}
                        updatedAt: {type: string, format: date-time, readOnly: true}
                        isArchived: {type: boolean, readOnly: true}
                        versionId: {type: string, readOnly: true}
                        triggerCount: {type: integer, readOnly: true}
                        nodes: &id032
                          type: array
                          items: &id030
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
                        nodeGroups: &id033
                          type: array
                          items: &id031
                            type: object
                            additionalProperties: false
                            required: [id, name, nodeIds]
                            properties:
                              id: {type: string}
                              name: {type: string}
                              description: {type: string, maxLength: 155}
                              nodeIds:
                                type: array
                                items: {type: string}
                        settings: &id034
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
                            binaryMode:
                              type: string
                              enum: [separate, combined]
                            callerPolicy:
                              type: string
                              enum: [any, none, workflowsFromAList, workflowsFromSameOwner]
                            callerIds: {type: string}
                            timeSavedMode:
                              type: string
                              enum: [fixed, dynamic]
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
                            credentialResolverId: {type: string}
                        staticData:
                          anyOf:
                          - {type: string, format: jsonString, nullable: true}
                          - {type: object, nullable: true}
                        pinData: {type: object, nullable: true}
                        meta: &id035
                          type: object
                          nullable: true
                          readOnly: true
                          properties:
                            onboardingId: {type: string}
                            templateId: {type: string}
                            instanceId: {type: string}
                            templateCredsSetupCompleted: {type: boolean}
                        tags: &id036
                          type: array
                          readOnly: true
                          items: *id027
                        shared: &id037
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
                        activeVersion: &id038
                          type: object
                          readOnly: true
                          nullable: true
                          additionalProperties: false
                          properties:
                            versionId: {type: string, readOnly: true}
                            workflowId: {type: string, readOnly: true}
                            nodes: &id042
                              type: array
                              readOnly: true
                              items: *id030
                            connections: {type: object, readOnly: true}
                            nodeGroups: &id043
                              type: array
                              readOnly: true
                              items: *id031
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
                nodes: *id032
                connections: {type: object}
                nodeGroups: *id033
                settings: *id034
                staticData:
                  anyOf:
                  - {type: string, format: jsonString, nullable: true}
                  - {type: object, nullable: true}
                pinData: {type: object, nullable: true}
                projectId: {type: string}
                parentFolderId: {type: string, nullable: true}
                meta: *id035
                tags: *id036
                shared: *id037
                activeVersion: *id038
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id039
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
              schema: *id039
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
            schema: *id039
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id039
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
        '409':
          description: ''
          content:
            application/json:
              schema: &id040
                type: object
                required: [message]
                properties:
                  message: {type: string}
                  reason:
                    type: string
                    enum: [review_pending, changes_requested]
                  workflowReviewRequestId: {type: string}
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
              schema: *id039
        '401': {description: ''}
        '404': {description: ''}
  /workflows/{id}/activate:
    post:
      x-required-scope: workflow:activate
      deprecated: true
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
              schema: *id039
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
        '409':
          description: ''
          content:
            application/json:
              schema: *id040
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
              schema: *id039
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
  /workflows/{id}/deactivate:
    post:
      x-required-scope: workflow:deactivate
      deprecated: true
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
              schema: *id039
        '401': {description: ''}
        '404': {description: ''}
  /workflows/{id}/history:
    get:
      x-required-scope: workflow:read
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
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
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [data, nextCursor]
                properties:
                  data:
                    type: array
                    items:
                      type: object
                      additionalProperties: false
                      required: [versionId, workflowId, authors]
                      properties:
                        versionId: {type: string, readOnly: true}
                        workflowId: {type: string, readOnly: true}
                        authors: {type: string, readOnly: true}
                        name: {type: string, nullable: true}
                        description: {type: string, nullable: true}
                        createdAt: {type: string, format: date-time, readOnly: true}
                        updatedAt: {type: string, format: date-time, readOnly: true}
                  nextCursor: {type: string, nullable: true}
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
  /workflows/{id}/publish:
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
              schema: *id039
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
        '409':
          description: ''
          content:
            application/json:
              schema: *id040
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
  /workflows/{id}/test-runs:
    get:
      x-required-scope: testRun:list
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      - name: status
        in: query
        required: false
        schema:
          type: string
          enum: [new, running, completed, error, cancelled]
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
                    items: &id041
                      type: object
                      properties:
                        id: {type: string}
                        status:
                          type: string
                          enum: [new, running, completed, error, cancelled]
                        runAt: {type: string, format: date-time, nullable: true}
                        completedAt: {type: string, format: date-time, nullable: true}
                        metrics: {type: object, nullable: true, additionalProperties: true}
                        errorCode: {type: string, nullable: true}
                        errorDetails: {type: object, nullable: true, additionalProperties: true}
                        finalResult:
                          type: string
                          nullable: true
                          enum: [success, error, warning]
                        testCaseCount: {type: integer}
                        createdAt: {type: string, format: date-time}
                        updatedAt: {type: string, format: date-time}
                  nextCursor: {type: string, nullable: true}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
    post:
      x-required-scope: testRun:create
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '201':
          description: ''
          content:
            application/json:
              schema:
                type: object
                properties:
                  id: {type: string}
                  status:
                    type: string
                    enum: [new, running, completed, error, cancelled]
                  createdAt: {type: string, format: date-time}
        '401': {description: ''}
        '402': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '409': {description: ''}
  /workflows/{id}/test-runs/{runId}:
    get:
      x-required-scope: testRun:read
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      - name: runId
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id041
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
  /workflows/{id}/test-runs/{runId}/cancel:
    post:
      x-required-scope: testRun:cancel
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      - name: runId
        in: path
        required: true
        schema: {type: string}
      responses:
        '202':
          description: ''
          content:
            application/json:
              schema:
                type: object
                properties:
                  id: {type: string}
                  status:
                    type: string
                    enum: [cancelled]
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '409': {description: ''}
  /workflows/{id}/test-runs/{runId}/test-cases:
    get:
      x-required-scope: testRun:read
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      - name: runId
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
                        id: {type: string}
                        status:
                          type: string
                          enum: [new, running, evaluation_running, success, error, warning, cancelled]
                        runAt: {type: string, format: date-time, nullable: true}
                        completedAt: {type: string, format: date-time, nullable: true}
                        metrics: {type: object, nullable: true, additionalProperties: true}
                        errorCode: {type: string, nullable: true}
                        errorDetails: {type: object, nullable: true, additionalProperties: true}
                        inputs: {type: object, nullable: true, additionalProperties: true}
                        outputs: {type: object, nullable: true, additionalProperties: true}
                        executionId: {type: string, nullable: true}
                  nextCursor: {type: string, nullable: true}
        '401': {description: ''}
        '403': {description: ''}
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
              schema: *id039
        '400': {description: ''}
        '401': {description: ''}
        '404': {description: ''}
  /workflows/{id}/unpublish:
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
              schema: *id039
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
                  nodes: *id042
                  connections: {type: object, readOnly: true}
                  nodeGroups: *id043
                  authors: {type: string, readOnly: true}
                  name: {type: string, nullable: true}
                  description: {type: string, nullable: true}
                  createdAt: {type: string, format: date-time, readOnly: true}
                  updatedAt: {type: string, format: date-time, readOnly: true}
        '401': {description: ''}
        '404': {description: ''}
