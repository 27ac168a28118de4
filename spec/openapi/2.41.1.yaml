# Extracted from n8n's OpenAPI description by `nox -s add_n8n_version`. Do not edit.
openapi: 3.0.0
info: {title: n8n, version: 2.41.1}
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
                required: [data, nextCursor]
                properties:
                  data:
                    type: array
                    items:
                      type: object
                      required: [id, name, type, createdAt, updatedAt, shared]
                      properties:
                        id: {type: string}
                        name: {type: string}
                        type: {type: string}
                        createdAt: {type: string, format: date-time}
                        updatedAt: {type: string, format: date-time}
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
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
    post:
      x-required-scope: credential:create
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, type, data]
              properties:
                id: {type: string, minLength: 1, maxLength: 16, pattern: '^[a-zA-Z0-9_-]+$'}
                name: {type: string}
                type: {type: string}
                data:
                  type: object
                  additionalProperties: {nullable: true}
                  writeOnly: true
                isResolvable: {type: boolean}
                createdAt: {type: string, format: date-time, readOnly: true}
                updatedAt: {type: string, format: date-time, readOnly: true}
                projectId: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: &id002
                type: object
                required: [id, name, type, isManaged, isGlobal, isResolvable, resolvableAllowFallback, resolverId, createdAt,
                  updatedAt]
                properties:
                  id: {type: string}
                  name: {type: string}
                  type: {type: string}
                  isManaged: {type: boolean}
                  isGlobal: {type: boolean}
                  isResolvable: {type: boolean}
                  resolvableAllowFallback: {type: boolean}
                  resolverId: {type: string, nullable: true}
                  createdAt: {type: string, format: date-time}
                  updatedAt: {type: string, format: date-time}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '409': {description: ''}
        '415': {description: ''}
  /credentials/schema/{credentialTypeName}:
    get:
      parameters:
      - required: true
        name: credentialTypeName
        in: path
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [additionalProperties, type, properties, required]
                additionalProperties: false
                properties:
                  additionalProperties:
                    type: boolean
                    enum: [false]
                  type:
                    type: string
                    enum: [object]
                  properties:
                    type: object
                    additionalProperties: {nullable: true}
                  required:
                    type: array
                    items: {type: string}
                  allOf:
                    type: array
                    items: {nullable: true}
        '401': {description: ''}
        '404': {description: ''}
  /credentials/{credentialId}:
    get:
      x-required-scope: credential:read
      parameters:
      - required: true
        name: credentialId
        in: path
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
      - required: true
        name: credentialId
        in: path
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
                data:
                  type: object
                  additionalProperties: {nullable: true}
                  writeOnly: true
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
        '403': {description: ''}
        '404': {description: ''}
        '415': {description: ''}
    delete:
      x-required-scope: credential:delete
      parameters:
      - required: true
        name: credentialId
        in: path
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [id, name, type, isManaged, isGlobal, isResolvable, resolvableAllowFallback, resolverId, createdAt,
                  updatedAt, usageScope]
                properties:
                  id: {type: string}
                  name: {type: string}
                  type: {type: string}
                  isManaged: {type: boolean}
                  isGlobal: {type: boolean}
                  isResolvable: {type: boolean}
                  resolvableAllowFallback: {type: boolean}
                  resolverId: {type: string, nullable: true}
                  createdAt: {type: string, format: date-time}
                  updatedAt: {type: string, format: date-time}
                  usageScope:
                    type: string
                    enum: [project, instance]
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
  /credentials/{credentialId}/test:
    post:
      x-required-scope: credential:read
      parameters:
      - required: true
        name: credentialId
        in: path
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
        '403': {description: ''}
        '404': {description: ''}
  /credentials/{credentialId}/transfer:
    put:
      x-required-scope: credential:move
      parameters:
      - required: true
        name: credentialId
        in: path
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
        '204': {description: ''}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '415': {description: ''}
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
                      required: [id, name, columns, projectId, createdAt, updatedAt, sizeBytes]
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
                        sizeBytes: {type: integer}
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
      - name: limit
        in: query
        required: false
        schema: {type: number, default: 100, maximum: 250}
      - name: cursor
        in: query
        required: false
        style: form
        schema: {type: string}
      - required: false
        name: includeData
        in: query
        schema:
          type: string
          enum: ['true', 'false']
          default: 'false'
      - required: false
        name: ignoreDataSizeLimit
        in: query
        schema:
          type: string
          enum: ['true', 'false']
          default: 'false'
      - required: false
        name: redactExecutionData
        in: query
        schema:
          type: string
          enum: ['true', 'false']
      - required: false
        name: status
        in: query
        schema:
          type: string
          enum: [canceled, crashed, error, new, running, success, unknown, waiting]
      - required: false
        name: workflowId
        in: query
        schema: {type: string}
      - required: false
        name: projectId
        in: query
        schema: {type: string}
      - required: false
        name: startedAfter
        in: query
        schema: {type: string, format: date-time}
      - required: false
        name: startedBefore
        in: query
        schema: {type: string, format: date-time}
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
                      required: [id, finished, mode, retryOf, retrySuccessId, status, startedAt, stoppedAt, workflowId, waitTill]
                      properties:
                        id: {type: string}
                        finished: {type: boolean, deprecated: true}
                        mode:
                          type: string
                          enum: [cli, error, integrated, internal, manual, retry, trigger, webhook, evaluation, chat, agent]
                        retryOf: {type: string, nullable: true}
                        retrySuccessId: {type: string, nullable: true}
                        status:
                          type: string
                          enum: [canceled, crashed, error, new, running, success, unknown, waiting]
                        startedAt: {type: string, nullable: true, format: date-time}
                        stoppedAt: {type: string, nullable: true, format: date-time}
                        workflowId: {type: string}
                        waitTill: {type: string, nullable: true, format: date-time}
                        storedAt:
                          type: string
                          enum: [db, fs, s3, az]
                        jsonSizeBytes: {type: number}
                        workflowVersionId: {type: string, nullable: true}
                        data: &id009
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
                        workflowData: {type: object, additionalProperties: true}
                        customData:
                          type: object
                          additionalProperties: {type: string}
                        dataTooLargeToDisplay: {type: boolean}
                  nextCursor: {type: string, nullable: true}
        '400': {description: ''}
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
                  minItems: 1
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
                required: [stopped]
                properties:
                  stopped: {type: integer}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '415': {description: ''}
  /executions/{executionId}:
    get:
      x-required-scope: execution:read
      parameters:
      - required: true
        name: executionId
        in: path
        schema: {type: integer, minimum: 1}
      - required: false
        name: includeData
        in: query
        schema:
          type: string
          enum: ['true', 'false']
          default: 'false'
      - required: false
        name: ignoreDataSizeLimit
        in: query
        schema:
          type: string
          enum: ['true', 'false']
          default: 'false'
      - required: false
        name: redactExecutionData
        in: query
        schema:
          type: string
          enum: ['true', 'false']
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [id, finished, mode, retryOf, retrySuccessId, status, createdAt, startedAt, stoppedAt, deletedAt,
                  workflowId, waitTill, storedAt, tracingContext, deduplicationKey, jsonSizeBytes, binaryDataSizeBytes, workflowVersionId,
                  usedPrivateCredentials]
                properties:
                  id: {type: string}
                  finished: {type: boolean, deprecated: true}
                  mode:
                    type: string
                    enum: [cli, error, integrated, internal, manual, retry, trigger, webhook, evaluation, chat, agent]
                  retryOf: {type: string, nullable: true}
                  retrySuccessId: {type: string, nullable: true}
                  status:
                    type: string
                    enum: [canceled, crashed, error, new, running, success, unknown, waiting]
                  createdAt: {type: string, format: date-time}
                  startedAt: {type: string, nullable: true, format: date-time}
                  stoppedAt: {type: string, nullable: true, format: date-time}
                  deletedAt: {type: string, nullable: true, format: date-time}
                  workflowId: {type: string}
                  waitTill: {type: string, nullable: true, format: date-time}
                  storedAt:
                    type: string
                    enum: [db, fs, s3, az]
                  tracingContext:
                    type: object
                    nullable: true
                    required: [traceparent]
                    properties:
                      traceparent: {type: string}
                      tracestate: {type: string}
                  deduplicationKey: {type: string, nullable: true}
                  jsonSizeBytes: {type: number}
                  binaryDataSizeBytes: {type: number}
                  workflowVersionId: {type: string, nullable: true}
                  usedPrivateCredentials: {type: boolean}
                  data: *id009
                  customData:
                    type: object
                    additionalProperties: {type: string}
                  workflowData: {type: object, additionalProperties: true}
                  dataTooLargeToDisplay: {type: boolean}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
    delete:
      x-required-scope: execution:delete
      parameters:
      - required: true
        name: executionId
        in: path
        schema: {type: integer, minimum: 1}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [id, finished, mode, retryOf, retrySuccessId, status, createdAt, startedAt, stoppedAt, deletedAt,
                  workflowId, waitTill, storedAt, tracingContext, deduplicationKey, jsonSizeBytes, binaryDataSizeBytes, workflowVersionId,
                  usedPrivateCredentials]
                properties:
                  id: {type: number}
                  finished: {type: boolean, deprecated: true}
                  mode:
                    type: string
                    enum: [cli, error, integrated, internal, manual, retry, trigger, webhook, evaluation, chat, agent]
                  retryOf: {type: string, nullable: true}
                  retrySuccessId: {type: string, nullable: true}
                  status:
                    type: string
                    enum: [canceled, crashed, error, new, running, success, unknown, waiting]
                  createdAt: {type: string, format: date-time}
                  startedAt: {type: string, nullable: true, format: date-time}
                  stoppedAt: {type: string, nullable: true, format: date-time}
                  deletedAt: {type: string, nullable: true, format: date-time}
                  workflowId: {type: string}
                  waitTill: {type: string, nullable: true, format: date-time}
                  storedAt:
                    type: string
                    enum: [db, fs, s3, az]
                  tracingContext:
                    type: object
                    nullable: true
                    required: [traceparent]
                    properties:
                      traceparent: {type: string}
                      tracestate: {type: string}
                  deduplicationKey: {type: string, nullable: true}
                  jsonSizeBytes: {type: number}
                  binaryDataSizeBytes: {type: number}
                  workflowVersionId: {type: string, nullable: true}
                  usedPrivateCredentials: {type: boolean}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
  /executions/{executionId}/retry:
    post:
      x-required-scope: execution:retry
      parameters:
      - required: true
        name: executionId
        in: path
        schema: {type: integer, minimum: 1}
      requestBody:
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
              schema:
                type: object
                required: [id, mode, startedAt, workflowId, finished, retryOf, status, data, workflowData, customData, storedAt]
                properties:
                  id: {type: string}
                  mode:
                    type: string
                    enum: [cli, error, integrated, internal, manual, retry, trigger, webhook, evaluation, chat, agent]
                  startedAt: {type: string, nullable: true, format: date-time}
                  workflowId: {type: string}
                  finished: {type: boolean, deprecated: true}
                  retryOf: {type: string, nullable: true}
                  status:
                    type: string
                    enum: [canceled, crashed, error, new, running, success, unknown, waiting]
                  waitTill: {type: string, nullable: true, format: date-time}
                  data: *id009
                  workflowData: {type: object, additionalProperties: true}
                  customData:
                    type: object
                    additionalProperties: {type: string}
                  annotation:
                    type: object
                    required: [id, vote, tags]
                    properties:
                      id: {type: number}
                      vote:
                        type: string
                        nullable: true
                        enum: [up, down]
                      tags:
                        type: array
                        items:
                          type: object
                          required: [id, name]
                          properties:
                            id: {type: string}
                            name: {type: string}
                  storedAt:
                    type: string
                    enum: [db, fs, s3, az]
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '409': {description: ''}
        '415': {description: ''}
  /executions/{executionId}/stop:
    post:
      x-required-scope: execution:stop
      parameters:
      - required: true
        name: executionId
        in: path
        schema: {type: integer, minimum: 1}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [mode, startedAt, finished, status]
                properties:
                  mode:
                    type: string
                    enum: [cli, error, integrated, internal, manual, retry, trigger, webhook, evaluation, chat, agent]
                  startedAt: {type: string, format: date-time}
                  stoppedAt: {type: string, format: date-time}
                  finished: {type: boolean, deprecated: true}
                  status:
                    type: string
                    enum: [canceled, crashed, error, new, running, success, unknown, waiting]
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '409': {description: ''}
  /executions/{executionId}/tags:
    get:
      x-required-scope: executionTags:list
      parameters:
      - required: true
        name: executionId
        in: path
        schema: {type: integer, minimum: 1}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: &id010
                type: array
                items: &id053
                  type: object
                  required: [id, name, createdAt, updatedAt]
                  properties:
                    id: {type: string, readOnly: true}
                    name: {type: string}
                    createdAt: {type: string, format: date-time, readOnly: true}
                    updatedAt: {type: string, format: date-time, readOnly: true}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
    put:
      x-required-scope: executionTags:update
      parameters:
      - required: true
        name: executionId
        in: path
        schema: {type: integer, minimum: 1}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: array
              items:
                type: object
                required: [id]
                additionalProperties: false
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
        '403': {description: ''}
        '404': {description: ''}
        '415': {description: ''}
  /insights/summary:
    get:
      x-required-scope: insights:read
      parameters:
      - required: false
        name: startDate
        in: query
        schema: {type: string, format: date-time}
      - required: false
        name: endDate
        in: query
        schema: {type: string, format: date-time}
      - required: false
        name: projectId
        in: query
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
                workflowVersionPolicy:
                  type: string
                  enum: [published-strict, prefer-published, ignore-unpublished, latest]
                  default: latest
                credentialExportPolicy:
                  type: string
                  enum: [expression-values-only, no-values]
                  default: expression-values-only
                includeArchivedWorkflows: {type: boolean, default: false}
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
                projectConflictPolicy:
                  type: string
                  enum: [merge, fail, overwrite]
                  default: merge
                folderConflictPolicy:
                  type: string
                  enum: [merge, fail, overwrite]
                overwriteDeletionPolicy:
                  type: string
                  enum: [archive, hard-delete]
                  default: archive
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
                  enum: [do-nothing, must-preexist, create-stub, create-with-value]
                  default: create-with-value
                variableConflictPolicy:
                  type: string
                  enum: [keep-existing, overwrite, fail]
                  default: keep-existing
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
                required: [package, workflows, removedWorkflows, removedFolders, folders, projects, bindings, credentials,
                  dataTables, variables, tags]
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
                      required: [sourceWorkflowId, localId, name, projectId, parentFolderId, activeVersionId, isArchived,
                        publishing, status]
                      properties:
                        sourceWorkflowId: {type: string}
                        localId: {type: string}
                        name: {type: string}
                        projectId: {type: string}
                        parentFolderId: {type: string, nullable: true}
                        activeVersionId: {type: string, nullable: true}
                        isArchived: {type: boolean}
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
                  removedWorkflows:
                    type: array
                    items:
                      type: object
                      required: [workflowId, name, projectId, parentFolderId, deletion]
                      properties:
                        workflowId: {type: string}
                        name: {type: string}
                        projectId: {type: string}
                        parentFolderId: {type: string, nullable: true}
                        deletion:
                          type: string
                          enum: [archived, deleted]
                  removedFolders:
                    type: array
                    items:
                      type: object
                      required: [folderId, name, projectId, parentFolderId]
                      properties:
                        folderId: {type: string}
                        name: {type: string}
                        projectId: {type: string}
                        parentFolderId: {type: string, nullable: true}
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
                          enum: [created, updated, skipped]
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
                  dataTables:
                    type: object
                    required: [matched, created]
                    properties:
                      matched: {type: integer, minimum: 0}
                      created: {type: integer, minimum: 0}
                  variables:
                    type: object
                    required: [matched, missing, created, stubbed, updated]
                    properties:
                      matched:
                        type: array
                        items: {type: string}
                      missing:
                        type: array
                        items: {type: string}
                      created:
                        type: array
                        items: {type: string}
                      stubbed:
                        type: array
                        items: {type: string}
                      updated:
                        type: array
                        items: {type: string}
                  tags:
                    type: object
                    required: [matched, created, renamed, reconciled, skipped]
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
                      reconciled:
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
                        required: [type, sourceWorkflowId, projectId, existingWorkflows]
                        properties:
                          type:
                            type: string
                            enum: [workflow-lineage-conflict]
                          sourceWorkflowId: {type: string}
                          projectId: {type: string}
                          existingWorkflows:
                            type: array
                            items:
                              type: object
                              required: [id, name, isArchived]
                              properties:
                                id: {type: string}
                                name: {type: string}
                                isArchived: {type: boolean}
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
                        required: [type, kind, sourceProjectId, name]
                        properties:
                          type:
                            type: string
                            enum: [project-conflict]
                          kind:
                            type: string
                            enum: [fail-policy]
                          sourceProjectId: {type: string}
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
                        required: [type, workflowId, name, projectId]
                        properties:
                          type:
                            type: string
                            enum: [workflow-removal-forbidden]
                          workflowId: {type: string}
                          name: {type: string}
                          projectId: {type: string}
                      - type: object
                        required: [type, sourceWorkflowId, existingWorkflowId, name, projectId, transition]
                        properties:
                          type:
                            type: string
                            enum: [workflow-archive-forbidden]
                          sourceWorkflowId: {type: string}
                          existingWorkflowId: {type: string}
                          name: {type: string}
                          projectId: {type: string}
                          transition:
                            type: string
                            enum: [archive, unarchive]
                      - type: object
                        required: [type, folderId, name, projectId]
                        properties:
                          type:
                            type: string
                            enum: [folder-removal-forbidden]
                          folderId: {type: string}
                          name: {type: string}
                          projectId: {type: string}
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
                        required: [type, name, usedByWorkflows]
                        properties:
                          type:
                            type: string
                            enum: [variable-conflict]
                          name: {type: string}
                          projectId: {type: string}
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
                      - type: object
                        required: [type, sourceWorkflowId, name, violations]
                        properties:
                          type:
                            type: string
                            enum: [policy-violation]
                          sourceWorkflowId: {type: string}
                          name: {type: string}
                          violations: &id050
                            type: array
                            items:
                              type: object
                              required: [kind, checkId, message]
                              properties:
                                kind: {type: string}
                                checkId: {type: string}
                                message: {type: string}
                                subject: {type: string}
                                subjectType: {type: string}
                                scope: {type: string}
                                matchedRuleId: {type: string}
        '422':
          description: ''
          content:
            application/json:
              schema: *id012
  /node-type-policies/instance:
    get:
      x-required-scope: nodeTypePolicy:manage
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: &id016
                type: object
                required: [scopeId, rules, defaultAction, version]
                properties:
                  scopeId: {type: string, nullable: true}
                  rules: &id013
                    type: array
                    items:
                      type: object
                      required: [id, action, selector]
                      properties:
                        id: {type: string, minLength: 1}
                        action:
                          type: string
                          enum: [allow, deny, delegate]
                        selector: &id017
                          oneOf:
                          - type: object
                            required: [kind, value]
                            properties:
                              kind:
                                type: string
                                enum: [name]
                              value: {type: string, minLength: 1}
                          - type: object
                            required: [kind, value]
                            properties:
                              kind:
                                type: string
                                enum: [package]
                              value: {type: string, minLength: 1}
                  defaultAction:
                    type: string
                    enum: [allow, deny, delegate]
                  version: {type: integer, minimum: 0}
        '401': {description: ''}
        '403': {description: ''}
        '503': {description: ''}
    put:
      x-required-scope: nodeTypePolicy:manage
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [rules, defaultAction, version]
              properties:
                rules: *id013
                defaultAction:
                  type: string
                  enum: [allow, deny, delegate]
                version: {type: integer, minimum: 0}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: &id018
                type: object
                required: [scopeId, rules, defaultAction, version, warnings]
                properties:
                  scopeId: {type: string, nullable: true}
                  rules: *id013
                  defaultAction:
                    type: string
                    enum: [allow, deny, delegate]
                  version: {type: integer, minimum: 0}
                  warnings:
                    type: array
                    items:
                      type: object
                      required: [ruleId, shadowedByRuleId]
                      properties:
                        ruleId: {type: string}
                        shadowedByRuleId: {type: string}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '409': {description: ''}
        '415': {description: ''}
        '503': {description: ''}
  /node-type-policies/policies:
    get:
      x-required-scope: nodeTypePolicy:manage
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
                required: [data, nextCursor]
                properties:
                  data:
                    type: array
                    items: &id014
                      type: object
                      required: [id, kind, rules, version, updatedBy, createdAt, updatedAt]
                      properties:
                        id: {type: string}
                        kind: {type: string}
                        rules: *id013
                        version: {type: integer, minimum: 0, exclusiveMinimum: true}
                        updatedBy: {type: string}
                        createdAt: {type: string, format: date-time}
                        updatedAt: {type: string, format: date-time}
                  nextCursor: {type: string, nullable: true}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '503': {description: ''}
    post:
      x-required-scope: nodeTypePolicy:manage
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [rules]
              properties:
                rules: *id013
      responses:
        '201':
          description: ''
          content:
            application/json:
              schema: &id015
                type: object
                required: [policy, warnings]
                properties:
                  policy: *id014
                  warnings:
                    type: array
                    items:
                      type: object
                      required: [ruleId, shadowedByRuleId]
                      properties:
                        ruleId: {type: string}
                        shadowedByRuleId: {type: string}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '415': {description: ''}
        '503': {description: ''}
  /node-type-policies/policies/{policyId}:
    get:
      x-required-scope: nodeTypePolicy:manage
      parameters:
      - required: true
        name: policyId
        in: path
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id014
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '503': {description: ''}
    put:
      x-required-scope: nodeTypePolicy:manage
      parameters:
      - required: true
        name: policyId
        in: path
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [rules, version]
              properties:
                rules: *id013
                version: {type: integer, minimum: 0}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id015
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '409': {description: ''}
        '415': {description: ''}
        '503': {description: ''}
    delete:
      x-required-scope: nodeTypePolicy:manage
      parameters:
      - required: true
        name: policyId
        in: path
        schema: {type: string}
      responses:
        '204': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '409': {description: ''}
        '503': {description: ''}
  /node-type-policies/projects/{projectId}:
    get:
      x-required-scope: nodeTypePolicy:manage
      parameters:
      - required: true
        name: projectId
        in: path
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id016
        '401': {description: ''}
        '403': {description: ''}
        '503': {description: ''}
    put:
      x-required-scope: nodeTypePolicy:manage
      parameters:
      - required: true
        name: projectId
        in: path
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [rules, defaultAction, version]
              properties:
                rules:
                  type: array
                  items:
                    type: object
                    required: [id, action, selector]
                    properties:
                      id: {type: string, minLength: 1}
                      action:
                        type: string
                        enum: [allow, deny]
                      selector: *id017
                defaultAction:
                  type: string
                  enum: [allow, deny]
                version: {type: integer, minimum: 0}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id018
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '409': {description: ''}
        '415': {description: ''}
        '503': {description: ''}
  /node-type-policies/scopes/{scopeId}/attachments:
    put:
      x-required-scope: nodeTypePolicy:manage
      parameters:
      - required: true
        name: scopeId
        in: path
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [attachments]
              properties:
                attachments:
                  type: array
                  items:
                    type: object
                    required: [policyId, priority, isFloor]
                    properties:
                      policyId: {type: string, minLength: 1}
                      priority: {type: integer}
                      isFloor: {type: boolean}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [attachments, version]
                properties:
                  attachments:
                    type: array
                    items:
                      type: object
                      required: [policyId, rules, priority, isFloor]
                      properties:
                        policyId: {type: string}
                        rules: *id013
                        priority: {type: integer}
                        isFloor: {type: boolean}
                  version: {type: integer, minimum: 0, exclusiveMinimum: true}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '415': {description: ''}
        '503': {description: ''}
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
                required: [data, nextCursor]
                properties:
                  data:
                    type: array
                    items: &id061
                      type: object
                      required: [id, name, type, icon, description, customTelemetryTags, creatorId, createdAt, updatedAt]
                      properties:
                        id: {type: string, readOnly: true}
                        name: {type: string}
                        type:
                          type: string
                          enum: [personal, team]
                          readOnly: true
                        icon:
                          type: object
                          required: [type, value]
                          nullable: true
                          properties:
                            type:
                              type: string
                              enum: [emoji, icon]
                            value: {type: string}
                            color: {type: string}
                        description: {type: string, nullable: true}
                        customTelemetryTags:
                          type: array
                          items:
                            type: object
                            required: [key, value]
                            properties:
                              key: {type: string}
                              value: {type: string}
                        creatorId: {type: string, nullable: true}
                        createdAt: {type: string, format: date-time, readOnly: true}
                        updatedAt: {type: string, format: date-time, readOnly: true}
                  nextCursor: {type: string, nullable: true}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
    post:
      x-required-scope: project:create
      requestBody:
        required: true
        content:
          application/json:
            schema: &id019
              type: object
              required: [name]
              additionalProperties: false
              properties:
                name: {type: string, minLength: 1, maxLength: 255}
                id: {type: string, readOnly: true}
                type: {type: string, readOnly: true}
      responses:
        '201':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [id, name, type, icon, description, customTelemetryTags, creatorId, createdAt, updatedAt, role,
                  scopes]
                properties:
                  id: {type: string, readOnly: true}
                  name: {type: string}
                  type:
                    type: string
                    enum: [personal, team]
                    readOnly: true
                  icon:
                    type: object
                    required: [type, value]
                    nullable: true
                    properties:
                      type:
                        type: string
                        enum: [emoji, icon]
                      value: {type: string}
                      color: {type: string}
                  description: {type: string, nullable: true}
                  customTelemetryTags:
                    type: array
                    items:
                      type: object
                      required: [key, value]
                      properties:
                        key: {type: string}
                        value: {type: string}
                  creatorId: {type: string, nullable: true}
                  createdAt: {type: string, format: date-time, readOnly: true}
                  updatedAt: {type: string, format: date-time, readOnly: true}
                  role: {type: string}
                  scopes:
                    type: array
                    items: {type: string}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '415': {description: ''}
  /projects/{projectId}:
    put:
      x-required-scope: project:update
      parameters:
      - required: true
        name: projectId
        in: path
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: *id019
      responses:
        '204': {description: ''}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '415': {description: ''}
    delete:
      x-required-scope: project:delete
      parameters:
      - required: true
        name: projectId
        in: path
        schema: {type: string}
      responses:
        '204': {description: ''}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
  /projects/{projectId}/folders:
    get:
      x-required-scope: folder:list
      parameters:
      - required: true
        name: projectId
        in: path
        schema: {type: string}
      - required: false
        name: filter
        in: query
        schema: {type: string}
      - required: false
        name: select
        in: query
        schema: {type: string}
      - required: false
        name: sortBy
        in: query
        schema:
          type: string
          enum: ['name:asc', 'name:desc', 'createdAt:asc', 'createdAt:desc', 'updatedAt:asc', 'updatedAt:desc']
      - required: false
        name: skip
        in: query
        schema: {type: string}
      - required: false
        name: take
        in: query
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [count, data]
                properties:
                  count: {type: integer}
                  data:
                    type: array
                    items:
                      type: object
                      required: [id]
                      properties:
                        id: {type: string, readOnly: true}
                        name: {type: string}
                        parentFolderId: {type: string, nullable: true}
                        createdAt: {type: string, format: date-time, readOnly: true}
                        updatedAt: {type: string, format: date-time, readOnly: true}
                        homeProject:
                          type: object
                          required: [id, name, type, icon]
                          properties:
                            id: {type: string, readOnly: true}
                            name: {type: string}
                            type:
                              type: string
                              readOnly: true
                              enum: [personal, team]
                            icon:
                              type: object
                              required: [type, value]
                              nullable: true
                              properties:
                                type:
                                  type: string
                                  enum: [emoji, icon]
                                value: {type: string}
                                color: {type: string}
                        parentFolder:
                          type: object
                          nullable: true
                          required: [id, name, parentFolderId]
                          properties:
                            id: {type: string, readOnly: true}
                            name: {type: string}
                            parentFolderId: {type: string, nullable: true}
                        tags:
                          type: array
                          items:
                            type: object
                            required: [id, name]
                            properties:
                              id: {type: string}
                              name: {type: string}
                        workflowCount: {type: number, readOnly: true}
                        subFolderCount: {type: number, readOnly: true}
                        path:
                          type: array
                          readOnly: true
                          items: {type: string}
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
              schema: &id020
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
  /projects/{projectId}/folders/{folderId}:
    get:
      x-required-scope: folder:read
      parameters:
      - required: true
        name: projectId
        in: path
        schema: {type: string}
      - required: true
        name: folderId
        in: path
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [id, name, parentFolderId, createdAt, updatedAt, totalSubFolders, totalWorkflows]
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
              schema: *id020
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
      - name: limit
        in: query
        required: false
        schema: {type: number, default: 100, maximum: 250}
      - name: cursor
        in: query
        required: false
        style: form
        schema: {type: string}
      - required: true
        name: projectId
        in: path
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
                      required: [id, email, firstName, lastName, createdAt, updatedAt, role]
                      properties:
                        id: {type: string, readOnly: true}
                        email: {type: string, format: email, readOnly: true}
                        firstName: {type: string, nullable: true, maxLength: 32, readOnly: true}
                        lastName: {type: string, nullable: true, maxLength: 32, readOnly: true}
                        createdAt: {type: string, format: date-time, readOnly: true}
                        updatedAt: {type: string, format: date-time, readOnly: true}
                        role: {type: string, nullable: true, readOnly: true}
                  nextCursor: {type: string, nullable: true}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
    post:
      x-required-scope: project:manageMembers
      parameters:
      - required: true
        name: projectId
        in: path
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [relations]
              properties:
                relations:
                  type: array
                  minItems: 1
                  items:
                    type: object
                    required: [userId, role]
                    properties:
                      userId: {type: string, minLength: 1}
                      role: {type: string, minLength: 1}
      responses:
        '201': {description: ''}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '415': {description: ''}
  /projects/{projectId}/users/{userId}:
    patch:
      x-required-scope: project:manageMembers
      parameters:
      - required: true
        name: projectId
        in: path
        schema: {type: string}
      - required: true
        name: userId
        in: path
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [role]
              properties:
                role: {type: string, minLength: 1}
      responses:
        '204': {description: ''}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '415': {description: ''}
    delete:
      x-required-scope: project:manageMembers
      parameters:
      - required: true
        name: projectId
        in: path
        schema: {type: string}
      - required: true
        name: userId
        in: path
        schema: {type: string}
      responses:
        '204': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
  /promotions/connections:
    get:
      x-required-scope: gitConnection:list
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
      - required: false
        name: scope
        in: query
        schema:
          type: string
          enum: [instance, projects]
      - required: false
        name: providerId
        in: query
        schema: {type: string, minLength: 1, maxLength: 36}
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
                      required: [id, name, scope, target, provider, configs, createdAt, updatedAt]
                      properties:
                        id: {type: string, minLength: 1, maxLength: 36}
                        name: {type: string}
                        scope:
                          type: string
                          enum: [instance, projects]
                        target: &id021
                          type: object
                          required: [schemaVersion, remoteUrl]
                          additionalProperties: false
                          properties:
                            schemaVersion:
                              type: number
                              enum: [1]
                            remoteUrl: {type: string, minLength: 1}
                        provider: &id024
                          type: object
                          required: [id, name, type, authType, createdAt, updatedAt]
                          properties:
                            id: {type: string, minLength: 1, maxLength: 36}
                            name: {type: string}
                            type:
                              type: string
                              enum: [git]
                            authType:
                              type: string
                              enum: [ssh-key, token]
                            createdAt: {type: string, format: date-time}
                            updatedAt: {type: string, format: date-time}
                        configs:
                          type: object
                          properties:
                            apply:
                              type: object
                              required: [id, name, createdAt, updatedAt, settings]
                              properties:
                                id: {type: string, minLength: 1, maxLength: 36}
                                name: {type: string}
                                createdAt: {type: string, format: date-time}
                                updatedAt: {type: string, format: date-time}
                                settings: &id022
                                  type: object
                                  required: [schemaVersion, branchName]
                                  additionalProperties: false
                                  properties:
                                    schemaVersion:
                                      type: number
                                      enum: [1]
                                    branchName: {type: string, minLength: 1, maxLength: 255}
                            promote:
                              type: object
                              required: [id, name, createdAt, updatedAt, settings]
                              properties:
                                id: {type: string, minLength: 1, maxLength: 36}
                                name: {type: string}
                                createdAt: {type: string, format: date-time}
                                updatedAt: {type: string, format: date-time}
                                settings: &id023
                                  type: object
                                  required: [schemaVersion, baseBranchName, createBranchOnPromotion]
                                  additionalProperties: false
                                  properties:
                                    schemaVersion:
                                      type: number
                                      enum: [1]
                                    baseBranchName: {type: string, minLength: 1, maxLength: 255}
                                    createBranchOnPromotion: {type: boolean}
                        createdAt: {type: string, format: date-time}
                        updatedAt: {type: string, format: date-time}
                  nextCursor: {type: string, nullable: true}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '503': {description: ''}
    post:
      x-required-scope: gitConnection:create
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, scope, providerId, target]
              additionalProperties: false
              properties:
                name: {type: string, minLength: 1, maxLength: 128}
                scope:
                  type: string
                  enum: [instance, projects]
                providerId: {type: string, minLength: 1, maxLength: 36}
                target: *id021
                configs:
                  type: object
                  additionalProperties: false
                  properties:
                    apply: &id030
                      type: object
                      required: [settings]
                      additionalProperties: false
                      properties:
                        name: {type: string, minLength: 1, maxLength: 128}
                        settings: *id022
                    promote: &id032
                      type: object
                      required: [settings]
                      additionalProperties: false
                      properties:
                        name: {type: string, minLength: 1, maxLength: 128}
                        settings: *id023
      responses:
        '201':
          description: ''
          content:
            application/json:
              schema: &id025
                type: object
                required: [id, name, scope, target, provider, configs, createdAt, updatedAt]
                properties:
                  id: {type: string, minLength: 1, maxLength: 36}
                  name: {type: string}
                  scope:
                    type: string
                    enum: [instance, projects]
                  target: *id021
                  provider: *id024
                  configs:
                    type: object
                    properties:
                      apply: &id031
                        type: object
                        required: [id, name, createdAt, updatedAt, checkout, settings]
                        properties:
                          id: {type: string, minLength: 1, maxLength: 36}
                          name: {type: string}
                          createdAt: {type: string, format: date-time}
                          updatedAt: {type: string, format: date-time}
                          checkout:
                            type: object
                            required: [hasCheckout, matchesConfig]
                            properties:
                              hasCheckout: {type: boolean}
                              matchesConfig: {type: boolean}
                          settings: *id022
                      promote: &id033
                        type: object
                        required: [id, name, createdAt, updatedAt, checkout, settings]
                        properties:
                          id: {type: string, minLength: 1, maxLength: 36}
                          name: {type: string}
                          createdAt: {type: string, format: date-time}
                          updatedAt: {type: string, format: date-time}
                          checkout:
                            type: object
                            required: [hasCheckout, matchesConfig]
                            properties:
                              hasCheckout: {type: boolean}
                              matchesConfig: {type: boolean}
                          settings: *id023
                  createdAt: {type: string, format: date-time}
                  updatedAt: {type: string, format: date-time}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '409': {description: ''}
        '415': {description: ''}
        '503': {description: ''}
  /promotions/connections/{promotionConnectionId}:
    get:
      x-required-scope: gitConnection:read
      parameters:
      - required: true
        name: promotionConnectionId
        in: path
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id025
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '503': {description: ''}
    put:
      x-required-scope: gitConnection:update
      parameters:
      - required: true
        name: promotionConnectionId
        in: path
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
                name: {type: string, minLength: 1, maxLength: 128}
                target: *id021
                providerId: {type: string, minLength: 1, maxLength: 36}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id025
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '415': {description: ''}
        '503': {description: ''}
    delete:
      x-required-scope: gitConnection:delete
      parameters:
      - required: true
        name: promotionConnectionId
        in: path
        schema: {type: string}
      responses:
        '204': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '503': {description: ''}
  /promotions/connections/{promotionConnectionId}/apply:
    post:
      x-required-scope: gitConnection:pull
      parameters:
      - required: true
        name: promotionConnectionId
        in: path
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                expectedSource: &id028
                  type: object
                  required: [configId, branchName, commitSha]
                  additionalProperties: false
                  properties:
                    configId: {type: string, minLength: 1, maxLength: 36}
                    branchName: {type: string, minLength: 1}
                    commitSha: {type: string, pattern: '^[0-9a-f]{40}([0-9a-f]{24})?$'}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: &id029
                oneOf:
                - type: object
                  required: [connectionId, configId, git, status, counts, warnings]
                  properties:
                    connectionId: {type: string, minLength: 1, maxLength: 36}
                    configId: {type: string, minLength: 1, maxLength: 36}
                    git:
                      type: object
                      required: [commitSha, branchName]
                      properties:
                        commitSha: {type: string}
                        branchName: {type: string}
                    status:
                      type: string
                      enum: [applied]
                    counts:
                      type: object
                      required: [projects, folders, workflows, credentials, dataTables, variables, tags]
                      properties:
                        projects:
                          type: object
                          required: [created, updated, skipped, deleted]
                          properties:
                            created: {type: integer, minimum: 0}
                            updated: {type: integer, minimum: 0}
                            skipped: {type: integer, minimum: 0}
                            deleted: {type: integer, minimum: 0}
                        folders:
                          type: object
                          required: [created, skipped, removed]
                          properties:
                            created: {type: integer, minimum: 0}
                            skipped: {type: integer, minimum: 0}
                            removed: {type: integer, minimum: 0}
                        workflows:
                          type: object
                          required: [created, updated, skipped, archived, deleted, publishing]
                          properties:
                            created: {type: integer, minimum: 0}
                            updated: {type: integer, minimum: 0}
                            skipped: {type: integer, minimum: 0}
                            archived: {type: integer, minimum: 0}
                            deleted: {type: integer, minimum: 0}
                            publishing:
                              type: object
                              required: [published, unpublished, unchanged, blocked, failed]
                              properties:
                                published: {type: integer, minimum: 0}
                                unpublished: {type: integer, minimum: 0}
                                unchanged: {type: integer, minimum: 0}
                                blocked: {type: integer, minimum: 0}
                                failed: {type: integer, minimum: 0}
                        credentials:
                          type: object
                          required: [matched, stubbed]
                          properties:
                            matched: {type: integer, minimum: 0}
                            stubbed: {type: integer, minimum: 0}
                        dataTables:
                          type: object
                          required: [matched, created]
                          properties:
                            matched: {type: integer, minimum: 0}
                            created: {type: integer, minimum: 0}
                        variables:
                          type: object
                          required: [matched, created, updated, stubbed, missing]
                          properties:
                            matched: {type: integer, minimum: 0}
                            created: {type: integer, minimum: 0}
                            updated: {type: integer, minimum: 0}
                            stubbed: {type: integer, minimum: 0}
                            missing: {type: integer, minimum: 0}
                        tags:
                          type: object
                          required: [matched, created, renamed, reconciled, skipped]
                          properties:
                            matched: {type: integer, minimum: 0}
                            created: {type: integer, minimum: 0}
                            renamed: {type: integer, minimum: 0}
                            reconciled: {type: integer, minimum: 0}
                            skipped: {type: integer, minimum: 0}
                    warnings: &id027
                      type: array
                      items:
                        type: object
                        required: [kind, code, name, scope, consumers]
                        properties:
                          kind:
                            type: string
                            enum: [variable]
                          code:
                            type: string
                            enum: [variable-shadowed]
                          name: {type: string, minLength: 1}
                          scope:
                            type: object
                            required: [kind]
                            properties:
                              kind:
                                type: string
                                enum: [global]
                          consumers: &id026
                            type: array
                            minItems: 1
                            items:
                              type: object
                              required: [project, workflows]
                              properties:
                                project:
                                  type: object
                                  required: [id, name]
                                  properties:
                                    id: {type: string, minLength: 1}
                                    name: {type: string}
                                workflows:
                                  type: array
                                  minItems: 1
                                  items:
                                    type: object
                                    required: [id, name]
                                    properties:
                                      id: {type: string, minLength: 1}
                                      name: {type: string}
                - type: object
                  required: [connectionId, configId, git, status, preflight]
                  properties:
                    connectionId: {type: string, minLength: 1, maxLength: 36}
                    configId: {type: string, minLength: 1, maxLength: 36}
                    git:
                      type: object
                      required: [commitSha, branchName]
                      properties:
                        commitSha: {type: string}
                        branchName: {type: string}
                    status:
                      type: string
                      enum: [blocked]
                    preflight:
                      type: object
                      required: [missingBindings, accessRequirements, conflicts, warnings]
                      properties:
                        missingBindings:
                          type: array
                          items:
                            oneOf:
                            - type: object
                              required: [kind, sourceId, name, credentialType, consumers, ownerProject]
                              properties:
                                kind:
                                  type: string
                                  enum: [credential]
                                sourceId: {type: string, minLength: 1}
                                name: {type: string}
                                credentialType: {type: string, minLength: 1}
                                consumers: *id026
                                ownerProject:
                                  type: object
                                  required: [id, name]
                                  properties:
                                    id: {type: string, minLength: 1}
                                    name: {type: string}
                                expressionData:
                                  type: object
                                  additionalProperties:
                                    anyOf:
                                    - {type: string}
                                    - type: array
                                      items: {}
                                    - type: object
                                      additionalProperties: {}
                            - type: object
                              required: [kind, name, scope, consumers]
                              properties:
                                kind:
                                  type: string
                                  enum: [variable]
                                name: {type: string, minLength: 1}
                                variableType:
                                  type: string
                                  enum: [string]
                                  default: string
                                scope:
                                  oneOf:
                                  - type: object
                                    required: [kind]
                                    properties:
                                      kind:
                                        type: string
                                        enum: [global]
                                  - type: object
                                    required: [kind, project]
                                    properties:
                                      kind:
                                        type: string
                                        enum: [project]
                                      project:
                                        type: object
                                        required: [id, name]
                                        properties:
                                          id: {type: string, minLength: 1}
                                          name: {type: string}
                                sourceValue: {type: string, maxLength: 1000}
                                consumers: *id026
                        accessRequirements:
                          type: array
                          items:
                            type: object
                            required: [kind, sourceId, name, credentialType, consumers, code]
                            properties:
                              kind:
                                type: string
                                enum: [credential]
                              sourceId: {type: string, minLength: 1}
                              name: {type: string}
                              credentialType: {type: string, minLength: 1}
                              consumers: *id026
                              code:
                                type: string
                                enum: [access-required]
                        conflicts:
                          type: array
                          items:
                            oneOf:
                            - type: object
                              required: [kind, sourceId, name, expectedTypes, referenceFiles, consumers, code]
                              properties:
                                kind:
                                  type: string
                                  enum: [credential]
                                sourceId: {type: string, nullable: true, minLength: 1}
                                name: {type: string}
                                expectedTypes:
                                  type: array
                                  minItems: 1
                                  items: {type: string}
                                filePath: {type: string}
                                referenceFiles:
                                  type: array
                                  minItems: 1
                                  items: {type: string}
                                consumers: *id026
                                code:
                                  type: string
                                  enum: [missing-id]
                            - type: object
                              required: [kind, sourceId, name, expectedTypes, referenceFiles, consumers, code]
                              properties:
                                kind:
                                  type: string
                                  enum: [credential]
                                sourceId: {type: string, nullable: true, minLength: 1}
                                name: {type: string}
                                expectedTypes:
                                  type: array
                                  minItems: 1
                                  items: {type: string}
                                filePath: {type: string}
                                referenceFiles:
                                  type: array
                                  minItems: 1
                                  items: {type: string}
                                consumers: *id026
                                code:
                                  type: string
                                  enum: [conflicting-types]
                            - type: object
                              required: [kind, sourceId, name, expectedTypes, referenceFiles, consumers, code]
                              properties:
                                kind:
                                  type: string
                                  enum: [credential]
                                sourceId: {type: string, nullable: true, minLength: 1}
                                name: {type: string}
                                expectedTypes:
                                  type: array
                                  minItems: 1
                                  items: {type: string}
                                filePath: {type: string}
                                referenceFiles:
                                  type: array
                                  minItems: 1
                                  items: {type: string}
                                consumers: *id026
                                code:
                                  type: string
                                  enum: [unknown-type]
                            - type: object
                              required: [kind, sourceId, name, expectedTypes, referenceFiles, consumers, code]
                              properties:
                                kind:
                                  type: string
                                  enum: [credential]
                                sourceId: {type: string, nullable: true, minLength: 1}
                                name: {type: string}
                                expectedTypes:
                                  type: array
                                  minItems: 1
                                  items: {type: string}
                                filePath: {type: string}
                                referenceFiles:
                                  type: array
                                  minItems: 1
                                  items: {type: string}
                                consumers: *id026
                                code:
                                  type: string
                                  enum: [unknown-owner]
                            - type: object
                              required: [kind, sourceId, name, expectedTypes, referenceFiles, consumers, code, targetType]
                              properties:
                                kind:
                                  type: string
                                  enum: [credential]
                                sourceId: {type: string, nullable: true, minLength: 1}
                                name: {type: string}
                                expectedTypes:
                                  type: array
                                  minItems: 1
                                  items: {type: string}
                                filePath: {type: string}
                                referenceFiles:
                                  type: array
                                  minItems: 1
                                  items: {type: string}
                                consumers: *id026
                                code:
                                  type: string
                                  enum: [type-mismatch]
                                targetType: {type: string}
                            - type: object
                              required: [kind, sourceId, name, expectedTypes, referenceFiles, consumers, code, usageScope]
                              properties:
                                kind:
                                  type: string
                                  enum: [credential]
                                sourceId: {type: string, nullable: true, minLength: 1}
                                name: {type: string}
                                expectedTypes:
                                  type: array
                                  minItems: 1
                                  items: {type: string}
                                filePath: {type: string}
                                referenceFiles:
                                  type: array
                                  minItems: 1
                                  items: {type: string}
                                consumers: *id026
                                code:
                                  type: string
                                  enum: [incompatible-usage-scope]
                                usageScope: {type: string}
                            - type: object
                              required: [kind, code, name, referenceFiles, consumers]
                              properties:
                                kind:
                                  type: string
                                  enum: [variable]
                                code:
                                  type: string
                                  enum: [missing-definition]
                                name: {type: string, minLength: 1}
                                referenceFiles:
                                  type: array
                                  minItems: 1
                                  items: {type: string}
                                consumers: *id026
                            - type: object
                              required: [kind, code, project, filePath, workflows]
                              properties:
                                kind:
                                  type: string
                                  enum: [project]
                                code:
                                  type: string
                                  enum: [project-not-team]
                                project:
                                  type: object
                                  required: [id, name]
                                  properties:
                                    id: {type: string, minLength: 1}
                                    name: {type: string}
                                filePath: {type: string}
                                workflows:
                                  type: array
                                  items:
                                    type: object
                                    required: [id, name]
                                    properties:
                                      id: {type: string, minLength: 1}
                                      name: {type: string}
                        warnings: *id027
                - type: object
                  required: [connectionId, configId, git, status]
                  properties:
                    connectionId: {type: string, minLength: 1, maxLength: 36}
                    configId: {type: string, minLength: 1, maxLength: 36}
                    git:
                      type: object
                      required: [commitSha, branchName]
                      properties:
                        commitSha: {type: string}
                        branchName: {type: string}
                    status:
                      type: string
                      enum: [source-changed]
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '409': {description: ''}
        '415': {description: ''}
        '422': {description: ''}
        '503': {description: ''}
  /promotions/connections/{promotionConnectionId}/apply/continue:
    post:
      x-required-scope: gitConnection:pull
      parameters:
      - required: true
        name: promotionConnectionId
        in: path
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [expectedSource]
              additionalProperties: false
              properties:
                expectedSource: *id028
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id029
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '409': {description: ''}
        '415': {description: ''}
        '422': {description: ''}
        '503': {description: ''}
  /promotions/connections/{promotionConnectionId}/configs/apply:
    put:
      x-required-scope: gitConnection:update
      parameters:
      - required: true
        name: promotionConnectionId
        in: path
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: *id030
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id031
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '409': {description: ''}
        '415': {description: ''}
        '503': {description: ''}
  /promotions/connections/{promotionConnectionId}/configs/promote:
    put:
      x-required-scope: gitConnection:update
      parameters:
      - required: true
        name: promotionConnectionId
        in: path
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: *id032
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id033
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '409': {description: ''}
        '415': {description: ''}
        '503': {description: ''}
  /promotions/connections/{promotionConnectionId}/configs/{direction}:
    delete:
      x-required-scope: gitConnection:update
      parameters:
      - required: true
        name: promotionConnectionId
        in: path
        schema: {type: string}
      - required: true
        name: direction
        in: path
        schema:
          type: string
          enum: [apply, promote]
      responses:
        '204': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '503': {description: ''}
  /promotions/connections/{promotionConnectionId}/projects:
    get:
      x-required-scope: gitConnection:read
      parameters:
      - required: true
        name: promotionConnectionId
        in: path
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [projectIds]
                properties:
                  projectIds:
                    type: array
                    items: {type: string, minLength: 1, maxLength: 36}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '503': {description: ''}
  /promotions/connections/{promotionConnectionId}/projects/{projectId}:
    post:
      x-required-scope: gitConnection:manageProjects
      parameters:
      - required: true
        name: promotionConnectionId
        in: path
        schema: {type: string}
      - required: true
        name: projectId
        in: path
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [projectId, connectionId]
                properties:
                  projectId: {type: string, minLength: 1, maxLength: 36}
                  connectionId: {type: string, minLength: 1, maxLength: 36}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '409': {description: ''}
        '503': {description: ''}
    delete:
      x-required-scope: gitConnection:manageProjects
      parameters:
      - required: true
        name: promotionConnectionId
        in: path
        schema: {type: string}
      - required: true
        name: projectId
        in: path
        schema: {type: string}
      responses:
        '204': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '409': {description: ''}
        '503': {description: ''}
  /promotions/connections/{promotionConnectionId}/promote:
    post:
      x-required-scope: gitConnection:push
      parameters:
      - required: true
        name: promotionConnectionId
        in: path
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [commitMessage]
              additionalProperties: false
              properties:
                commitMessage: {type: string, minLength: 1, maxLength: 1000}
                force: {type: boolean}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [connectionId, configId, counts, git]
                properties:
                  connectionId: {type: string, minLength: 1, maxLength: 36}
                  configId: {type: string, minLength: 1, maxLength: 36}
                  counts:
                    type: object
                    required: [workflows, folders, credentials, dataTables, variables, tags]
                    properties:
                      workflows: {type: integer, minimum: 0}
                      folders: {type: integer, minimum: 0}
                      credentials: {type: integer, minimum: 0}
                      dataTables: {type: integer, minimum: 0}
                      variables: {type: integer, minimum: 0}
                      tags: {type: integer, minimum: 0}
                  git:
                    type: object
                    required: [commitSha, branchName]
                    properties:
                      commitSha: {type: string}
                      branchName: {type: string}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '415': {description: ''}
        '503': {description: ''}
  /promotions/connections/{promotionConnectionId}/{direction}/clone:
    post:
      x-required-scope: gitConnection:clone
      parameters:
      - required: true
        name: promotionConnectionId
        in: path
        schema: {type: string}
      - required: true
        name: direction
        in: path
        schema:
          type: string
          enum: [apply, promote]
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: &id034
                type: object
                required: [connectionId, configId, direction, branchName, hasCheckout]
                properties:
                  connectionId: {type: string, minLength: 1, maxLength: 36}
                  configId: {type: string, minLength: 1, maxLength: 36}
                  direction:
                    type: string
                    enum: [apply, promote]
                  branchName: {type: string}
                  hasCheckout: {type: boolean}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '503': {description: ''}
  /promotions/connections/{promotionConnectionId}/{direction}/disconnect:
    post:
      x-required-scope: gitConnection:clone
      parameters:
      - required: true
        name: promotionConnectionId
        in: path
        schema: {type: string}
      - required: true
        name: direction
        in: path
        schema:
          type: string
          enum: [apply, promote]
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id034
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '503': {description: ''}
  /promotions/projects/{projectId}/changes/{direction}:
    get:
      x-required-scope: gitConnection:push,gitConnection:pull
      parameters:
      - required: true
        name: projectId
        in: path
        schema: {type: string}
      - required: true
        name: direction
        in: path
        schema:
          type: string
          enum: [apply, promote]
      - required: false
        name: search
        in: query
        schema: {type: string}
      - required: false
        name: sort
        in: query
        schema:
          type: string
          enum: [name, updatedAt, status]
          default: name
      - required: false
        name: order
        in: query
        schema:
          type: string
          enum: [asc, desc]
          default: asc
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [commitSha, changes]
                properties:
                  commitSha: {type: string, nullable: true}
                  changes:
                    type: array
                    items:
                      type: object
                      required: [id, name, type, status, version, updatedAt, updatedBy, dependencyCount]
                      properties:
                        id: {type: string, minLength: 1, maxLength: 36}
                        name: {type: string}
                        type:
                          type: string
                          enum: [workflow]
                        status:
                          type: string
                          enum: [new, modified, renamed, renamed-and-modified, archived, deleted]
                        version: {type: integer, nullable: true, minimum: 0}
                        updatedAt: {type: string, nullable: true}
                        updatedBy: {type: string, nullable: true}
                        dependencyCount: {type: integer, minimum: 0}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '503': {description: ''}
  /promotions/providers:
    get:
      x-required-scope: gitConnection:list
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
                required: [data, nextCursor]
                properties:
                  data:
                    type: array
                    items: *id024
                  nextCursor: {type: string, nullable: true}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '503': {description: ''}
    post:
      x-required-scope: gitConnection:create
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, type, auth]
              additionalProperties: false
              properties:
                name: {type: string, minLength: 1, maxLength: 128}
                type:
                  type: string
                  enum: [git]
                auth:
                  oneOf:
                  - type: object
                    required: [authType]
                    additionalProperties: false
                    properties:
                      authType:
                        type: string
                        enum: [ssh-key]
                      keyType:
                        type: string
                        enum: [ed25519, rsa]
                        default: ed25519
                  - &id036
                    type: object
                    required: [authType, username, password]
                    additionalProperties: false
                    properties:
                      authType:
                        type: string
                        enum: [token]
                      username: {type: string, minLength: 1}
                      password: {type: string, minLength: 1}
      responses:
        '201':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [provider, publicKey]
                properties:
                  provider: &id035
                    type: object
                    required: [id, name, type, authType, config, createdAt, updatedAt]
                    properties:
                      id: {type: string, minLength: 1, maxLength: 36}
                      name: {type: string}
                      type:
                        type: string
                        enum: [git]
                      authType:
                        type: string
                        enum: [ssh-key, token]
                      config:
                        anyOf:
                        - type: object
                          required: [schemaVersion, publicKey, keyType]
                          additionalProperties: false
                          properties:
                            schemaVersion:
                              type: number
                              enum: [1]
                            publicKey: {type: string, minLength: 1}
                            keyType:
                              type: string
                              enum: [ed25519, rsa]
                        - type: object
                          required: [schemaVersion]
                          additionalProperties: false
                          properties:
                            schemaVersion:
                              type: number
                              enum: [1]
                      createdAt: {type: string, format: date-time}
                      updatedAt: {type: string, format: date-time}
                  publicKey: {type: string, nullable: true}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '415': {description: ''}
        '503': {description: ''}
  /promotions/providers/{promotionProviderId}:
    get:
      x-required-scope: gitConnection:read
      parameters:
      - required: true
        name: promotionProviderId
        in: path
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id035
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '503': {description: ''}
    put:
      x-required-scope: gitConnection:update
      parameters:
      - required: true
        name: promotionProviderId
        in: path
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
                name: {type: string, minLength: 1, maxLength: 128}
                auth:
                  oneOf:
                  - type: object
                    required: [authType]
                    additionalProperties: false
                    properties:
                      authType:
                        type: string
                        enum: [ssh-key]
                      keyType:
                        type: string
                        enum: [ed25519, rsa]
                  - *id036
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id035
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '415': {description: ''}
        '503': {description: ''}
    delete:
      x-required-scope: gitConnection:delete
      parameters:
      - required: true
        name: promotionProviderId
        in: path
        schema: {type: string}
      responses:
        '204': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '409': {description: ''}
        '503': {description: ''}
  /role-mapping-rules:
    get:
      x-required-scope: roleMappingRule:list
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
      - required: false
        name: type
        in: query
        schema:
          type: string
          enum: [instance, project]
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
                    items: &id037
                      type: object
                      required: [id, expression, role, type, order, projectIds, createdAt, updatedAt]
                      properties:
                        id: {type: string}
                        expression: {type: string}
                        role: {type: string}
                        type:
                          type: string
                          enum: [instance, project]
                        order: {type: integer}
                        projectIds:
                          type: array
                          items: {type: string}
                        createdAt: {type: string, format: date-time}
                        updatedAt: {type: string, format: date-time}
                  nextCursor: {type: string, nullable: true}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
    post:
      x-required-scope: roleMappingRule:create
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [expression, role, type]
              properties:
                expression: {type: string, minLength: 1}
                role: {type: string, minLength: 1, maxLength: 128}
                type:
                  type: string
                  enum: [instance, project]
                order: {type: integer, minimum: 0}
                projectIds:
                  type: array
                  items: {type: string}
      responses:
        '201':
          description: ''
          content:
            application/json:
              schema: *id037
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '415': {description: ''}
  /role-mapping-rules/{roleMappingRuleId}:
    patch:
      x-required-scope: roleMappingRule:update
      parameters:
      - required: true
        name: roleMappingRuleId
        in: path
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                expression: {type: string, minLength: 1}
                role: {type: string, minLength: 1, maxLength: 128}
                projectIds:
                  type: array
                  items: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id037
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '415': {description: ''}
    delete:
      x-required-scope: roleMappingRule:delete
      parameters:
      - required: true
        name: roleMappingRuleId
        in: path
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id037
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
  /role-mapping-rules/{roleMappingRuleId}/move:
    post:
      x-required-scope: roleMappingRule:update
      parameters:
      - required: true
        name: roleMappingRuleId
        in: path
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [targetIndex]
              properties:
                targetIndex: {type: integer, minimum: 0}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id037
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '415': {description: ''}
  /roles:
    get:
      x-required-scope: role:list
      parameters:
      - required: false
        name: withUsageCount
        in: query
        schema:
          type: string
          enum: ['true', 'false']
          default: 'false'
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [global, project]
                properties:
                  global:
                    type: array
                    items:
                      type: object
                      required: [slug, displayName, description, systemRole, roleType, scopes, createdAt, updatedAt, licensed]
                      properties:
                        slug: {type: string}
                        displayName: {type: string}
                        description: {type: string, nullable: true}
                        systemRole: {type: boolean}
                        roleType:
                          type: string
                          enum: [global]
                        scopes:
                          type: array
                          items: {type: string}
                        createdAt: {type: string, format: date-time}
                        updatedAt: {type: string, format: date-time}
                        licensed: {type: boolean}
                        usedByUsers: {type: number}
                        usedByProjects: {type: number}
                  project:
                    type: array
                    items:
                      type: object
                      required: [slug, displayName, description, systemRole, roleType, scopes, createdAt, updatedAt, licensed]
                      properties:
                        slug: {type: string}
                        displayName: {type: string}
                        description: {type: string, nullable: true}
                        systemRole: {type: boolean}
                        roleType:
                          type: string
                          enum: [project]
                        scopes:
                          type: array
                          items: {type: string}
                        createdAt: {type: string, format: date-time}
                        updatedAt: {type: string, format: date-time}
                        licensed: {type: boolean}
                        usedByUsers: {type: number}
                        usedByProjects: {type: number}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
    post:
      x-required-scope: role:manage,role:manageProject
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [displayName, roleType, scopes]
              properties:
                displayName: {type: string, minLength: 2, maxLength: 100}
                description: {type: string, maxLength: 500}
                roleType:
                  type: string
                  enum: [project, global]
                scopes:
                  type: array
                  items: {type: string}
      responses:
        '201':
          description: ''
          content:
            application/json:
              schema: &id038
                type: object
                required: [slug, displayName, description, systemRole, roleType, scopes, createdAt, updatedAt]
                properties:
                  slug: {type: string}
                  displayName: {type: string}
                  description: {type: string, nullable: true}
                  systemRole: {type: boolean}
                  roleType:
                    type: string
                    enum: [project, global]
                  scopes:
                    type: array
                    items: {type: string}
                  createdAt: {type: string, format: date-time}
                  updatedAt: {type: string, format: date-time}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '415': {description: ''}
  /roles/{roleSlug}:
    get:
      x-required-scope: role:read
      parameters:
      - required: true
        name: roleSlug
        in: path
        schema: {type: string}
      - required: false
        name: withUsageCount
        in: query
        schema:
          type: string
          enum: ['true', 'false']
          default: 'false'
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [slug, displayName, description, systemRole, roleType, scopes, createdAt, updatedAt, licensed]
                properties:
                  slug: {type: string}
                  displayName: {type: string}
                  description: {type: string, nullable: true}
                  systemRole: {type: boolean}
                  roleType:
                    type: string
                    enum: [project, global]
                  scopes:
                    type: array
                    items: {type: string}
                  createdAt: {type: string, format: date-time}
                  updatedAt: {type: string, format: date-time}
                  licensed: {type: boolean}
                  usedByUsers: {type: number}
                  usedByProjects: {type: number}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
    put:
      x-required-scope: role:manage,role:manageProject
      parameters:
      - required: true
        name: roleSlug
        in: path
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [displayName, description, scopes]
              properties:
                displayName: {type: string, minLength: 2, maxLength: 100}
                description: {type: string, nullable: true, maxLength: 500}
                scopes:
                  type: array
                  items: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id038
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '415': {description: ''}
    delete:
      x-required-scope: role:manage,role:manageProject
      parameters:
      - required: true
        name: roleSlug
        in: path
        schema: {type: string}
      - required: false
        name: reassignRoleSlug
        in: query
        schema:
          anyOf:
          - type: string
            enum: ['global:admin', 'global:member', 'global:chatUser']
          - {type: string, minLength: 1}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id038
        '400': {description: ''}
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
              schema: &id039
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
            schema: *id039
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id039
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
                    items: &id040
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
              schema: *id040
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
                    items: &id043
                      type: object
                      oneOf:
                      - allOf:
                        - &id042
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
                            headerParameters: &id041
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
                            queryParameters: *id041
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
                        - *id042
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
                        - *id042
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
            schema: *id043
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id043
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
              schema: *id043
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
            schema: *id043
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id043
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
              schema: *id043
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
              schema: &id044
                type: object
                additionalProperties: false
                required: [enabled, exporterEndpoint, exporterTracingPath, exporterServiceName, exporterHeaders, tracesSampleRate,
                  startupConnectivityTimeoutMs, includeNodeSpans, injectOutbound, productionExecutionsOnly]
                properties:
                  enabled: {type: boolean}
                  exporterProtocol:
                    type: string
                    enum: [http/protobuf, grpc]
                    default: http/protobuf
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
            schema: *id044
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id044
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
                exporterProtocol:
                  type: string
                  enum: [http/protobuf, grpc]
                  default: http/protobuf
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
              schema: &id045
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
              schema: *id045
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
              schema: &id046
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
              schema: *id046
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
              schema: &id049
                type: object
                additionalProperties: false
                required: [entityID, returnUrl, mapping, metadata, metadataUrl, ignoreSSL, loginBinding, loginEnabled, loginLabel,
                  authnRequestsSigned, wantAssertionsSigned, wantMessageSigned, signingPrivateKey, signingCertificate, acsBinding,
                  signatureConfig, relayState]
                properties:
                  entityID: {type: string, readOnly: true}
                  returnUrl: {type: string, readOnly: true}
                  mapping: &id047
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
                  signatureConfig: &id048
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
                mapping: *id047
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
                signatureConfig: *id048
                relayState: {type: string}
                entityID: {type: string}
                returnUrl: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id049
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
              schema: &id051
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
                    remoteFolderPath:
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
                    publishingErrorDetails:
                      type: object
                      required: [reason]
                      additionalProperties: false
                      properties:
                        reason:
                          type: string
                          enum: [review_pending, changes_requested, insufficient_api_key_scope, insufficient_permissions]
                        workflowReviewRequestId: {type: string, minLength: 1}
                        versionId: {type: string, minLength: 1}
                    contentImportPolicy:
                      type: object
                      required: [violations, checkErrors]
                      properties:
                        violations: *id050
                        checkErrors:
                          type: array
                          items:
                            type: object
                            required: [checkId, correlationId]
                            properties:
                              checkId: {type: string}
                              correlationId: {type: string}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '409':
          description: ''
          content:
            application/json:
              schema: *id051
        '415': {description: ''}
  /source-control/push:
    post:
      x-required-scope: sourceControl:push
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [commitMessage, fileNames]
              properties:
                commitMessage: {type: string, minLength: 1, maxLength: 1000}
                fileNames:
                  type: array
                  minItems: 1
                  items:
                    type: object
                    required: [id, type]
                    properties:
                      id: {type: string, minLength: 1}
                      type:
                        type: string
                        enum: [credential, workflow, tags, variables, file, folders, project, datatable]
                force: {type: boolean}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: &id052
                type: object
                required: [data]
                properties:
                  data: *id051
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '409':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [message, conflicts]
                properties:
                  message: {type: string}
                  conflicts: *id051
        '415': {description: ''}
  /source-control/status:
    get:
      x-required-scope: sourceControl:read
      parameters:
      - required: true
        name: direction
        in: query
        schema:
          type: string
          enum: [push, pull]
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id052
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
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
                required: [data, nextCursor]
                properties:
                  data: *id010
                  nextCursor: {type: string, nullable: true}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
    post:
      x-required-scope: tag:create
      requestBody:
        required: true
        content:
          application/json:
            schema: &id054
              type: object
              required: [name]
              additionalProperties: false
              properties:
                id: {type: string, readOnly: true}
                name: {type: string}
                createdAt: {type: string, format: date-time, readOnly: true}
                updatedAt: {type: string, format: date-time, readOnly: true}
      responses:
        '201':
          description: ''
          content:
            application/json:
              schema: *id053
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '409': {description: ''}
        '415': {description: ''}
  /tags/{tagId}:
    get:
      x-required-scope: tag:read
      parameters:
      - required: true
        name: tagId
        in: path
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id053
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
    put:
      x-required-scope: tag:update
      parameters:
      - required: true
        name: tagId
        in: path
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: *id054
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [id, name]
                properties:
                  id: {type: string, readOnly: true}
                  name: {type: string}
                  createdAt: {type: string, format: date-time, readOnly: true}
                  updatedAt: {type: string, format: date-time, readOnly: true}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '409': {description: ''}
        '415': {description: ''}
    delete:
      x-required-scope: tag:delete
      parameters:
      - required: true
        name: tagId
        in: path
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id053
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
                    items: &id055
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
              schema: *id055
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
      - required: false
        name: projectId
        in: query
        schema: {type: string}
      - required: false
        name: state
        in: query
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
                required: [data, nextCursor]
                properties:
                  data:
                    type: array
                    items:
                      type: object
                      required: [id, key, value, type, project]
                      properties:
                        id: {type: string, readOnly: true}
                        key: {type: string}
                        value: {type: string}
                        type: {type: string, readOnly: true}
                        project:
                          type: object
                          nullable: true
                          required: [id, name, type, icon, description, customTelemetryTags, creatorId, createdAt, updatedAt]
                          properties:
                            id: {type: string, readOnly: true}
                            name: {type: string}
                            type:
                              type: string
                              enum: [personal, team]
                              readOnly: true
                            icon:
                              type: object
                              required: [type, value]
                              nullable: true
                              properties:
                                type:
                                  type: string
                                  enum: [emoji, icon]
                                value: {type: string}
                                color: {type: string}
                            description: {type: string, nullable: true}
                            customTelemetryTags:
                              type: array
                              items:
                                type: object
                                required: [key, value]
                                properties:
                                  key: {type: string}
                                  value: {type: string}
                            creatorId: {type: string, nullable: true}
                            createdAt: {type: string, format: date-time, readOnly: true}
                            updatedAt: {type: string, format: date-time, readOnly: true}
                  nextCursor: {type: string, nullable: true}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
    post:
      x-required-scope: variable:create
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [key, value]
              additionalProperties: false
              properties:
                id: {type: string, readOnly: true}
                key: {type: string, minLength: 1, maxLength: 50, pattern: '^[A-Za-z_][A-Za-z0-9_]*$'}
                value: {type: string, maxLength: 1000}
                type: {type: string, readOnly: true}
                projectId: {type: string, maxLength: 36}
      responses:
        '201': {description: ''}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '415': {description: ''}
  /variables/{id}:
    put:
      x-required-scope: variable:update
      parameters:
      - required: true
        name: id
        in: path
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [key, value]
              additionalProperties: false
              properties:
                id: {type: string, readOnly: true}
                key: {type: string, minLength: 1, maxLength: 50, pattern: '^[A-Za-z0-9_]+$'}
                value: {type: string, maxLength: 1000}
                type: {type: string, readOnly: true}
                projectId: {type: string, nullable: true, maxLength: 36}
      responses:
        '204': {description: ''}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '415': {description: ''}
    delete:
      x-required-scope: variable:delete
      parameters:
      - required: true
        name: id
        in: path
        schema: {type: string}
      responses:
        '204': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
  /workflows:
    get:
      x-required-scope: workflow:list
      parameters:
      - name: offset
        in: query
        required: false
        schema: {type: number, default: 0, minimum: 0}
      - name: limit
        in: query
        required: false
        schema: {type: number, default: 100, maximum: 250}
      - name: cursor
        in: query
        required: false
        style: form
        schema: {type: string}
      - required: false
        name: active
        in: query
        schema:
          type: string
          enum: ['true', 'false']
      - required: false
        name: tags
        in: query
        schema: {type: string}
      - required: false
        name: name
        in: query
        schema: {type: string}
      - required: false
        name: projectId
        in: query
        schema: {type: string}
      - required: false
        name: excludePinnedData
        in: query
        schema:
          type: string
          enum: ['true', 'false']
          default: 'false'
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
                      required: [id, name, active, activeVersionId, createdAt, updatedAt, isArchived, versionId, triggerCount,
                        nodes, connections, nodeGroups, settings, staticData, meta, shared, activeVersion]
                      properties:
                        id: {type: string}
                        name: {type: string}
                        active: {type: boolean}
                        activeVersionId: {type: string, nullable: true}
                        createdAt: {type: string, format: date-time}
                        updatedAt: {type: string, format: date-time}
                        isArchived: {type: boolean}
                        versionId: {type: string}
                        triggerCount: {type: number}
                        nodes: &id056
                          type: array
                          items:
                            type: object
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
                                properties:
                                  tag:
                                    type: array
                                    items:
                                      type: object
                                      required: [key, value]
                                      properties:
                                        key: {type: string}
                                        value: {type: string}
                              createdAt: {type: string, format: date-time}
                              updatedAt: {type: string, format: date-time}
                        connections: {type: object}
                        nodeGroups: &id057
                          type: array
                          items:
                            type: object
                            required: [id, name, nodeIds]
                            properties:
                              id: {type: string}
                              name: {type: string}
                              description: {type: string, maxLength: 155}
                              nodeIds:
                                type: array
                                items: {type: string}
                        settings: &id059
                          type: object
                          nullable: true
                          properties:
                            saveExecutionProgress:
                              oneOf:
                              - {type: boolean}
                              - type: string
                                enum: [DEFAULT]
                            saveManualExecutions:
                              oneOf:
                              - {type: boolean}
                              - type: string
                                enum: [DEFAULT]
                            saveDataErrorExecution:
                              type: string
                              enum: [DEFAULT, all, none]
                            saveDataSuccessExecution:
                              type: string
                              enum: [DEFAULT, all, none]
                            executionTimeout: {type: number}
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
                                required: [key, value]
                                properties:
                                  key: {type: string}
                                  value: {type: string}
                            credentialResolverId: {type: string}
                        staticData: {type: object, nullable: true}
                        pinData: {type: object, nullable: true}
                        meta: &id060
                          type: object
                          nullable: true
                          properties:
                            onboardingId: {type: string}
                            templateId: {type: string}
                            instanceId: {type: string}
                            templateCredsSetupCompleted: {type: boolean}
                        tags: *id010
                        shared:
                          type: array
                          items:
                            type: object
                            required: [role, workflowId, projectId, createdAt, updatedAt]
                            properties:
                              role: {type: string}
                              workflowId: {type: string}
                              projectId: {type: string}
                              createdAt: {type: string, format: date-time}
                              updatedAt: {type: string, format: date-time}
                        activeVersion:
                          type: object
                          nullable: true
                          required: [versionId, workflowId, nodes, connections, nodeGroups, authors, name, description, autosaved,
                            createdAt, updatedAt]
                          properties:
                            versionId: {type: string}
                            workflowId: {type: string}
                            nodes: *id056
                            connections: {type: object}
                            nodeGroups: *id057
                            authors: {type: string}
                            name: {type: string, nullable: true}
                            description: {type: string, nullable: true}
                            autosaved: {type: boolean}
                            createdAt: {type: string, format: date-time}
                            updatedAt: {type: string, format: date-time}
                  nextCursor: {type: string, nullable: true}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
    post:
      x-required-scope: workflow:create
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, nodes, connections, settings]
              additionalProperties: false
              properties:
                id: {type: string, readOnly: true}
                name: {type: string}
                active: {type: boolean, readOnly: true}
                createdAt: {type: string, format: date-time, readOnly: true}
                updatedAt: {type: string, format: date-time, readOnly: true}
                isArchived: {type: boolean, readOnly: true}
                versionId: {type: string, readOnly: true}
                triggerCount: {type: integer, readOnly: true}
                nodes: &id066
                  type: array
                  items:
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
                      parameters:
                        type: object
                        additionalProperties: {nullable: true}
                      credentials:
                        type: object
                        additionalProperties: {nullable: true}
                      customTelemetryTags:
                        type: object
                        additionalProperties: false
                        properties:
                          tag:
                            type: array
                            items:
                              type: object
                              required: [key, value]
                              additionalProperties: false
                              properties:
                                key: {type: string}
                                value: {type: string}
                      createdAt: {type: string, format: date-time, readOnly: true}
                      updatedAt: {type: string, format: date-time, readOnly: true}
                connections: {type: object}
                settings: &id067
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
                    executionTimeout: {type: number}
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
                        required: [key, value]
                        additionalProperties: false
                        properties:
                          key: {type: string}
                          value: {type: string}
                    credentialResolverId: {type: string}
                nodeGroups: &id068
                  type: array
                  items: &id058
                    type: object
                    required: [id, name, nodeIds]
                    additionalProperties: false
                    properties:
                      id: {type: string}
                      name: {type: string}
                      description: {type: string, maxLength: 155}
                      nodeIds:
                        type: array
                        items: {type: string}
                staticData:
                  anyOf:
                  - {type: string, format: jsonString}
                  - type: object
                    additionalProperties: {nullable: true}
                  - {nullable: true}
                pinData:
                  type: object
                  nullable: true
                  additionalProperties: {nullable: true}
                projectId: {type: string}
                parentFolderId: {type: string, nullable: true}
                meta: &id069
                  type: object
                  readOnly: true
                  nullable: true
                  properties:
                    onboardingId: {type: string}
                    templateId: {type: string}
                    instanceId: {type: string}
                    templateCredsSetupCompleted: {type: boolean}
                tags: &id070
                  type: array
                  readOnly: true
                  items:
                    type: object
                    additionalProperties: false
                    required: [name]
                    properties:
                      id: {type: string, readOnly: true}
                      name: {type: string}
                      createdAt: {type: string, format: date-time, readOnly: true}
                      updatedAt: {type: string, format: date-time, readOnly: true}
                shared: &id071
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
                activeVersion: &id072
                  type: object
                  readOnly: true
                  nullable: true
                  additionalProperties: false
                  properties:
                    versionId: {type: string, readOnly: true}
                    workflowId: {type: string, readOnly: true}
                    nodes: &id063
                      type: array
                      readOnly: true
                      items:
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
                    connections: {type: object, readOnly: true}
                    nodeGroups:
                      type: array
                      readOnly: true
                      items: *id058
                    authors: {type: string, readOnly: true}
                    name: {type: string, nullable: true, readOnly: true}
                    description: {type: string, nullable: true, readOnly: true}
                    autosaved: {type: boolean, readOnly: true}
                    createdAt: {type: string, format: date-time, readOnly: true}
                    updatedAt: {type: string, format: date-time, readOnly: true}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [id, name, description, active, activeVersionId, createdAt, updatedAt, isArchived, versionId, versionCounter,
                  sourceWorkflowId, triggerCount, nodes, connections, nodeGroups, settings, staticData, meta, shared, activeVersion,
                  parentFolder]
                properties:
                  id: {type: string}
                  name: {type: string}
                  description: {type: string, nullable: true}
                  active: {type: boolean}
                  activeVersionId: {type: string, nullable: true}
                  createdAt: {type: string, format: date-time}
                  updatedAt: {type: string, format: date-time}
                  isArchived: {type: boolean}
                  versionId: {type: string}
                  versionCounter: {type: number}
                  sourceWorkflowId: {type: string, nullable: true}
                  triggerCount: {type: number}
                  nodes: *id056
                  connections: {type: object}
                  nodeGroups: *id057
                  settings: *id059
                  staticData: {type: object, nullable: true}
                  pinData: {type: object, nullable: true}
                  meta: *id060
                  tags: *id010
                  shared: &id064
                    type: array
                    items:
                      type: object
                      required: [role, workflowId, projectId, project, createdAt, updatedAt]
                      properties:
                        role: {type: string}
                        workflowId: {type: string}
                        projectId: {type: string}
                        project: *id061
                        createdAt: {type: string, format: date-time}
                        updatedAt: {type: string, format: date-time}
                  activeVersion: &id065
                    type: object
                    nullable: true
                    required: [versionId, workflowId, nodes, connections, nodeGroups, authors, name, description, autosaved,
                      createdAt, updatedAt, workflowPublishHistory]
                    properties:
                      versionId: {type: string}
                      workflowId: {type: string}
                      nodes: *id056
                      connections: {type: object}
                      nodeGroups: *id057
                      authors: {type: string}
                      name: {type: string, nullable: true}
                      description: {type: string, nullable: true}
                      autosaved: {type: boolean}
                      createdAt: {type: string, format: date-time}
                      updatedAt: {type: string, format: date-time}
                      workflowPublishHistory: &id073
                        type: array
                        items:
                          type: object
                          required: [id, workflowId, versionId, event, userId, createdAt]
                          properties:
                            id: {type: number}
                            workflowId: {type: string}
                            versionId: {type: string, nullable: true}
                            event:
                              type: string
                              enum: [activated, deactivated]
                            userId: {type: string, nullable: true}
                            createdAt: {type: string, format: date-time}
                  parentFolder:
                    type: object
                    nullable: true
                    required: [id, name, parentFolderId, createdAt, updatedAt]
                    properties:
                      id: {type: string}
                      name: {type: string}
                      parentFolderId: {type: string, nullable: true}
                      createdAt: {type: string, format: date-time}
                      updatedAt: {type: string, format: date-time}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '415': {description: ''}
        '422': {description: ''}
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
                    items: &id062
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
              schema: *id062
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
  /workflows/{id}/{versionId}:
    get:
      x-required-scope: workflow:read
      deprecated: true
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
                  nodes: *id063
                  connections: {type: object, readOnly: true}
                  nodeGroups:
                    type: array
                    readOnly: true
                    items:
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
                  authors: {type: string, readOnly: true}
                  name: {type: string, nullable: true}
                  description: {type: string, nullable: true}
                  createdAt: {type: string, format: date-time, readOnly: true}
                  updatedAt: {type: string, format: date-time, readOnly: true}
        '401': {description: ''}
        '404': {description: ''}
  /workflows/{workflowId}:
    get:
      x-required-scope: workflow:read
      parameters:
      - required: true
        name: workflowId
        in: path
        schema: {type: string}
      - required: false
        name: excludePinnedData
        in: query
        schema:
          type: string
          enum: ['true', 'false']
          default: 'false'
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: &id075
                type: object
                required: [id, name, description, active, activeVersionId, createdAt, updatedAt, isArchived, versionId, versionCounter,
                  sourceWorkflowId, triggerCount, nodes, connections, nodeGroups, settings, staticData, meta, shared, activeVersion]
                properties:
                  id: {type: string}
                  name: {type: string}
                  description: {type: string, nullable: true}
                  active: {type: boolean}
                  activeVersionId: {type: string, nullable: true}
                  createdAt: {type: string, format: date-time}
                  updatedAt: {type: string, format: date-time}
                  isArchived: {type: boolean}
                  versionId: {type: string}
                  versionCounter: {type: number}
                  sourceWorkflowId: {type: string, nullable: true}
                  triggerCount: {type: number}
                  nodes: *id056
                  connections: {type: object}
                  nodeGroups: *id057
                  settings: *id059
                  staticData: {type: object, nullable: true}
                  pinData: {type: object, nullable: true}
                  meta: *id060
                  tags: *id010
                  shared: *id064
                  activeVersion: *id065
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
    put:
      x-required-scope: workflow:update
      parameters:
      - required: true
        name: workflowId
        in: path
        schema: {type: string}
      - required: false
        name: publishIfActive
        in: query
        schema:
          type: string
          enum: ['true', 'false']
          default: 'true'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, nodes, connections, settings]
              additionalProperties: false
              properties:
                id: {type: string, readOnly: true}
                name: {type: string}
                active: {type: boolean, readOnly: true}
                createdAt: {type: string, format: date-time, readOnly: true}
                updatedAt: {type: string, format: date-time, readOnly: true}
                isArchived: {type: boolean, readOnly: true}
                versionId: {type: string, readOnly: true}
                triggerCount: {type: integer, readOnly: true}
                nodes: *id066
                connections: {type: object}
                settings: *id067
                nodeGroups: *id068
                staticData:
                  anyOf:
                  - {type: string, format: jsonString}
                  - type: object
                    additionalProperties: {nullable: true}
                  - {nullable: true}
                pinData:
                  type: object
                  nullable: true
                  additionalProperties: {nullable: true}
                parentFolderId: {type: string, nullable: true, writeOnly: true}
                meta: *id069
                tags: *id070
                shared: *id071
                activeVersion: *id072
                description: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [id, name, description, active, activeVersionId, createdAt, updatedAt, isArchived, versionId, versionCounter,
                  sourceWorkflowId, triggerCount, nodes, connections, nodeGroups, settings, staticData, meta, activeVersion]
                properties:
                  id: {type: string}
                  name: {type: string}
                  description: {type: string, nullable: true}
                  active: {type: boolean}
                  activeVersionId: {type: string, nullable: true}
                  createdAt: {type: string, format: date-time}
                  updatedAt: {type: string, format: date-time}
                  isArchived: {type: boolean}
                  versionId: {type: string}
                  versionCounter: {type: number}
                  sourceWorkflowId: {type: string, nullable: true}
                  triggerCount: {type: number}
                  nodes: *id056
                  connections: {type: object}
                  nodeGroups: *id057
                  settings: *id059
                  staticData: {type: object, nullable: true}
                  pinData: {type: object, nullable: true}
                  meta: *id060
                  tags: *id010
                  activeVersion:
                    type: object
                    nullable: true
                    required: [versionId, workflowId, nodes, connections, nodeGroups, authors, name, description, autosaved,
                      createdAt, updatedAt]
                    properties:
                      versionId: {type: string}
                      workflowId: {type: string}
                      nodes: *id056
                      connections: {type: object}
                      nodeGroups: *id057
                      authors: {type: string}
                      name: {type: string, nullable: true}
                      description: {type: string, nullable: true}
                      autosaved: {type: boolean}
                      createdAt: {type: string, format: date-time}
                      updatedAt: {type: string, format: date-time}
                      workflowPublishHistory: *id073
        '400': {description: ''}
        '401': {description: ''}
        '403':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [message]
                properties:
                  message: {type: string}
                  reason:
                    type: string
                    enum: [insufficient_api_key_scope, insufficient_permissions]
                  versionId: {type: string}
        '404': {description: ''}
        '409':
          description: ''
          content:
            application/json:
              schema: &id074
                type: object
                required: [message]
                properties:
                  message: {type: string}
                  reason:
                    type: string
                    enum: [review_pending, changes_requested]
                  workflowReviewRequestId: {type: string}
        '415': {description: ''}
        '422': {description: ''}
    delete:
      x-required-scope: workflow:delete
      parameters:
      - required: true
        name: workflowId
        in: path
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [id, name, description, active, activeVersionId, createdAt, updatedAt, isArchived, versionId, versionCounter,
                  sourceWorkflowId, triggerCount, nodes, connections, nodeGroups, settings, staticData, meta, shared]
                properties:
                  id: {type: string}
                  name: {type: string}
                  description: {type: string, nullable: true}
                  active: {type: boolean}
                  activeVersionId: {type: string, nullable: true}
                  createdAt: {type: string, format: date-time}
                  updatedAt: {type: string, format: date-time}
                  isArchived: {type: boolean}
                  versionId: {type: string}
                  versionCounter: {type: number}
                  sourceWorkflowId: {type: string, nullable: true}
                  triggerCount: {type: number}
                  nodes: *id056
                  connections: {type: object}
                  nodeGroups: *id057
                  settings: *id059
                  staticData: {type: object, nullable: true}
                  pinData: {type: object, nullable: true}
                  meta: *id060
                  tags: *id010
                  shared: *id064
                  activeVersion: *id065
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '409': {description: ''}
  /workflows/{workflowId}/activate:
    post:
      x-required-scope: workflow:activate
      deprecated: true
      parameters:
      - required: true
        name: workflowId
        in: path
        schema: {type: string}
      requestBody:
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
              schema: &id076
                type: object
                required: [id, name, description, active, activeVersionId, createdAt, updatedAt, isArchived, versionId, versionCounter,
                  sourceWorkflowId, triggerCount, nodes, connections, nodeGroups, settings, staticData, meta, activeVersion]
                properties:
                  id: {type: string}
                  name: {type: string}
                  description: {type: string, nullable: true}
                  active: {type: boolean}
                  activeVersionId: {type: string, nullable: true}
                  createdAt: {type: string, format: date-time}
                  updatedAt: {type: string, format: date-time}
                  isArchived: {type: boolean}
                  versionId: {type: string}
                  versionCounter: {type: number}
                  sourceWorkflowId: {type: string, nullable: true}
                  triggerCount: {type: number}
                  nodes: *id056
                  connections: {type: object}
                  nodeGroups: *id057
                  settings: *id059
                  staticData: {type: object, nullable: true}
                  pinData: {type: object, nullable: true}
                  meta: *id060
                  tags: *id010
                  activeVersion: *id065
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '409':
          description: ''
          content:
            application/json:
              schema: *id074
        '415': {description: ''}
  /workflows/{workflowId}/archive:
    post:
      x-required-scope: workflow:delete
      parameters:
      - required: true
        name: workflowId
        in: path
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id075
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
  /workflows/{workflowId}/deactivate:
    post:
      x-required-scope: workflow:deactivate
      deprecated: true
      parameters:
      - required: true
        name: workflowId
        in: path
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id075
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
  /workflows/{workflowId}/history:
    get:
      x-required-scope: workflow:read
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
      - required: true
        name: workflowId
        in: path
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
                      required: [versionId, workflowId, authors, name, description, createdAt, updatedAt]
                      properties:
                        versionId: {type: string}
                        workflowId: {type: string}
                        authors: {type: string}
                        name: {type: string, nullable: true}
                        description: {type: string, nullable: true}
                        createdAt: {type: string, format: date-time}
                        updatedAt: {type: string, format: date-time}
                  nextCursor: {type: string, nullable: true}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
  /workflows/{workflowId}/publish:
    post:
      x-required-scope: workflow:activate
      parameters:
      - required: true
        name: workflowId
        in: path
        schema: {type: string}
      requestBody:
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
              schema: *id076
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '409':
          description: ''
          content:
            application/json:
              schema: *id074
        '415': {description: ''}
  /workflows/{workflowId}/tags:
    get:
      x-required-scope: workflowTags:list
      parameters:
      - required: true
        name: workflowId
        in: path
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id010
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
    put:
      x-required-scope: workflowTags:update
      parameters:
      - required: true
        name: workflowId
        in: path
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: array
              items:
                type: object
                required: [id]
                additionalProperties: false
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
        '403': {description: ''}
        '404': {description: ''}
        '415': {description: ''}
  /workflows/{workflowId}/transfer:
    put:
      x-required-scope: workflow:move
      parameters:
      - required: true
        name: workflowId
        in: path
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
        '204': {description: ''}
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
        '415': {description: ''}
  /workflows/{workflowId}/unarchive:
    post:
      x-required-scope: workflow:delete
      parameters:
      - required: true
        name: workflowId
        in: path
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id075
        '400': {description: ''}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
  /workflows/{workflowId}/unpublish:
    post:
      x-required-scope: workflow:deactivate
      parameters:
      - required: true
        name: workflowId
        in: path
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema: *id075
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
  /workflows/{workflowId}/versions/{workflowVersionId}:
    get:
      x-required-scope: workflow:read
      parameters:
      - required: true
        name: workflowId
        in: path
        schema: {type: string}
      - required: true
        name: workflowVersionId
        in: path
        schema: {type: string}
      responses:
        '200':
          description: ''
          content:
            application/json:
              schema:
                type: object
                required: [versionId, workflowId, nodes, connections, nodeGroups, authors, name, description, createdAt, updatedAt]
                properties:
                  versionId: {type: string}
                  workflowId: {type: string}
                  nodes: *id056
                  connections: {type: object}
                  nodeGroups: *id057
                  authors: {type: string}
                  name: {type: string, nullable: true}
                  description: {type: string, nullable: true}
                  createdAt: {type: string, format: date-time}
                  updatedAt: {type: string, format: date-time}
        '401': {description: ''}
        '403': {description: ''}
        '404': {description: ''}
