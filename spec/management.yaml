# What n8n's OpenAPI description cannot tell about each operation. The notation is in codegen/n8nwright/codegen/overlay.py.
# An operation is matched by its method and path. The names in braces are ours, so they outlast n8n's renamings.
shared:
  - &paid a paid plan, such as Enterprise
  - &business the Business or Enterprise plan
  - &enterprise the Enterprise plan
  - &rowFilter
    description: "{type: and|or, filters: [{columnName, condition: eq|neq|like|ilike|gt|gte|lt|lte, value}]}"
  - &preview
    preview: {description: "Change nothing, and return the rows that would change."}
    returnData: {description: Return the rows.}
  - &rawWorkflow
    nodes: {items: {type: object}}
    settings: {type: object}
    staticData: {type: object}
  - &policyVersion
    version: {description: As last read. A stale one is refused.}

toolsets:
  audit:
    title: Security audit
    operations:
      POST /audit:
        verb: generate
        risk: read
        accessCheck: filter_restricted_entries
        description: Report unused credentials, risky nodes, unprotected webhooks and weak instance settings.
        truncationHint: Ask for one of additionalOptions.categories at a time.

  community_packages:
    title: Community packages
    operations:
      GET /community-packages: {verb: list, risk: read, description: List the installed community node packages.}
      POST /community-packages:
        verb: install
        risk: destructive
        openWorld: true
        description: Install a node package from npm. Its code then runs inside n8n, with access to every credential.
        <<: &vetted
          accessCheck: require_verified_package
          defaults: {verify: true}
          arguments: {verify: {description: Accept only a package that n8n has vetted.}}
      PATCH /community-packages/{name}:
        verb: update
        risk: destructive
        openWorld: true
        description: Install another version of a package, by default the newest.
        <<: *vetted
      DELETE /community-packages/{name}:
        {verb: uninstall, risk: destructive, description: Remove a package. Workflows that use its nodes stop working.}

  credentials:
    title: Credentials
    operations:
      GET /credentials: {verb: list, risk: read, secrets: [data], description: "List credentials, without their secrets."}
      POST /credentials:
        verb: create
        risk: write
        secrets: [data]
        description: Store a credential.
        arguments: {data: {description: The fields that n8n_credentials_schema gives for the type.}}
      GET /credentials/schema/{credentialTypeName}:
        {verb: schema, risk: read, description: "The fields of a credential type, such as slackApi, as JSON Schema."}
      GET /credentials/{credentialId}: {verb: get, risk: read, secrets: [data], description: A credential's name and type.}
      PATCH /credentials/{credentialId}:
        verb: update
        risk: destructive
        secrets: [data]
        description: Rename a credential or overwrite its secrets, which cannot be read back.
        defaults: {isPartialData: true}
        arguments: {isPartialData: {description: Keep the stored fields that data leaves out.}}
      DELETE /credentials/{credentialId}:
        {verb: delete, risk: destructive, secrets: [data], description: Delete a credential. Nodes that use it will fail.}
      POST /credentials/{credentialId}/test:
        {verb: test, risk: write, openWorld: true, description: Have n8n try a credential against its service.}
      PUT /credentials/{credentialId}/transfer: {verb: transfer, risk: destructive, description: Hand a credential to another project.}

  data_tables:
    title: Data tables
    operations:
      GET /data-tables:
        verb: list
        risk: read
        description: List data tables with their columns.
        arguments: {filter: {description: "{name}"}, sortBy: {description: "Such as name:asc."}}
      POST /data-tables:
        verb: create
        risk: write
        description: Create a data table, by default in the personal project.
        # n8n describes a fifth type, json, and refuses it.
        arguments: {columns.type: {enum: [string, number, boolean, date]}}
      GET /data-tables/{dataTableId}: {verb: get, risk: read, description: A data table with its columns.}
      PATCH /data-tables/{dataTableId}: {verb: update, risk: write, description: Rename a data table.}
      DELETE /data-tables/{dataTableId}: {verb: delete, risk: destructive, description: Delete a data table and all its rows.}
      GET /data-tables/{dataTableId}/columns: {verb: list_columns, risk: read, description: List a table's columns.}
      POST /data-tables/{dataTableId}/columns: {verb: add_column, risk: write, description: Add a column.}
      PATCH /data-tables/{dataTableId}/columns/{columnId}: {verb: update_column, risk: write, description: Rename or move a column.}
      DELETE /data-tables/{dataTableId}/columns/{columnId}:
        {verb: delete_column, risk: destructive, description: Delete a column and its values.}
      GET /data-tables/{dataTableId}/rows:
        verb: list_rows
        risk: read
        description: Read rows, filtered and sorted.
        arguments:
          filter: *rowFilter
          sortBy: {description: "column:asc or column:desc."}
          search: {description: Text to find in any column.}
      POST /data-tables/{dataTableId}/rows:
        verb: insert_rows
        risk: write
        description: Add rows.
        arguments: {data: {description: "Rows, each keyed by column name."}}
      DELETE /data-tables/{dataTableId}/rows/clear: {verb: clear_rows, risk: destructive, description: Delete every row of a table.}
      DELETE /data-tables/{dataTableId}/rows/delete:
        verb: delete_rows
        risk: destructive
        description: Delete the rows that match a filter.
        rename: {dryRun: preview}
        arguments: {<<: *preview, filter: *rowFilter}
      PATCH /data-tables/{dataTableId}/rows/update:
        verb: update_rows
        risk: destructive
        description: Overwrite values in the rows that match a filter.
        rename: {dryRun: preview}
        arguments: *preview
      POST /data-tables/{dataTableId}/rows/upsert:
        verb: upsert_row
        risk: destructive
        description: Overwrite values in the rows that match a filter, or add a row if none does.
        rename: {dryRun: preview}
        arguments: *preview

  discover:
    title: The key's own reach
    operations:
      GET /discover:
        {verb: get, risk: read, description: "The API key's scopes, and the endpoints that they allow."}

  executions:
    title: Executions
    accessCheck: check_execution_access
    operations:
      GET /executions:
        verb: list
        risk: read
        accessCheck: filter_restricted_entries
        description: List runs, newest first. Those in progress are listed only with status running.
        # It can switch off the redaction that the workflow's owner chose.
        omit: &reveal [redactExecutionData]
      GET /executions/{executionId}:
        verb: get
        risk: read
        omit: *reveal
        description: One run, with each node's data if includeData is set.
        truncationHint: get_execution reads a run one node at a time, with nodeNames.
      DELETE /executions/{executionId}:
        {verb: delete, risk: destructive, responseFields: [id, workflowId], description: Delete a run and its data.}
      POST /executions/{executionId}/retry:
        verb: retry
        risk: destructive
        openWorld: true
        override: retry_execution
        description: >-
          Run a failed execution again from the node that failed, for real. Refused if that would repeat another retry's
          work. Status "running" means that it continues under the returned id.
        responseFields: [id, workflowId, status, finished, mode, retryOf, startedAt, stoppedAt]
        arguments: {loadWorkflow: {description: "Run the workflow's present draft, not the version that failed."}}
        # Read by tools/management/retry.py.
        extra: {waitSeconds: {type: integer, minimum: 0, maximum: 3600, description: Default 45.}}
      POST /executions/{executionId}/stop: {verb: stop, risk: destructive, description: Cancel a running or waiting execution.}
      POST /executions/stop:
        {verb: stop_many, risk: destructive, accessCheck: require_workflow_id, description: Cancel a workflow's unfinished executions.}
      GET /executions/{executionId}/tags: {verb: get_tags, risk: read, description: A run's annotation tags.}
      PUT /executions/{executionId}/tags:
        {verb: set_tags, risk: write, body: tags, description: "Replace a run's annotation tags, which are not workflow tags."}

  folders:
    title: Folders
    plan: a registered Community edition, which is free, or any paid plan
    accessCheck: none
    operations:
      GET /projects/{projectId}/folders:
        verb: list
        risk: read
        description: List a project's folders. Page with skip and take.
        arguments:
          filter: {type: object, description: "{parentFolderId, name, tags}"}
          select: {items: {}, description: The fields to return.}
          skip: {type: integer, minimum: 0}
          take: {type: integer, minimum: 1}
      POST /projects/{projectId}/folders: {verb: create, risk: write, description: Create a folder.}
      GET /projects/{projectId}/folders/{folderId}: {verb: get, risk: read, description: "A folder, and how much is in it."}
      PATCH /projects/{projectId}/folders/{folderId}: {verb: update, risk: write, description: Rename or move a folder.}
      DELETE /projects/{projectId}/folders/{folderId}:
        verb: delete
        risk: destructive
        accessCheck: check_project_access
        description: Delete a folder and its sub-folders. Its workflows are archived, unless transferToFolderId takes them.

  insights:
    title: Insights
    operations:
      GET /insights/summary:
        verb: summary
        risk: read
        description: Totals of production runs, failures, run time and time saved, between two ISO times.

  log_streaming:
    title: Log streaming
    plan: *enterprise
    operations:
      GET /settings/log-streaming/event-types: {verb: event_types, risk: read, description: The events that a destination can subscribe to.}
      GET /settings/log-streaming/destinations:
        verb: list
        risk: read
        secrets: &destinationSecrets [dsn, jsonHeaders, jsonQuery, value]
        description: List the destinations of n8n's event log.
      POST /settings/log-streaming/destinations:
        verb: create
        risk: destructive
        openWorld: true
        accessCheck: require_all_workflows
        secrets: *destinationSecrets
        description: Start sending the events of every workflow and user to a webhook (url), syslog (host) or Sentry (dsn).
      GET /settings/log-streaming/destinations/{destinationId}:
        {verb: get, risk: read, secrets: *destinationSecrets, description: One destination.}
      PUT /settings/log-streaming/destinations/{destinationId}:
        verb: update
        risk: destructive
        openWorld: true
        accessCheck: require_all_workflows
        override: merge_stored_fields
        secrets: *destinationSecrets
        description: Change the given fields of a destination.
      DELETE /settings/log-streaming/destinations/{destinationId}:
        {verb: delete, risk: destructive, secrets: *destinationSecrets, description: Delete a destination.}
      POST /settings/log-streaming/destinations/{destinationId}/test:
        {verb: test, risk: write, openWorld: true, description: Send a test message to a destination.}

  node_policies:
    title: Node type policies
    plan: *paid
    operations:
      GET /node-type-policies/instance: {verb: get_instance, risk: read, description: Which node types the instance allows.}
      PUT /node-type-policies/instance:
        {verb: set_instance, risk: destructive, arguments: *policyVersion, description: Replace the instance's rules on node types.}
      GET /node-type-policies/projects/{projectId}: {verb: get_project, risk: read, description: Which node types a project allows.}
      PUT /node-type-policies/projects/{projectId}:
        {verb: set_project, risk: destructive, arguments: *policyVersion, description: Replace a project's rules on node types.}
      GET /node-type-policies/policies: {verb: list, risk: read, description: List the reusable policies.}
      POST /node-type-policies/policies: {verb: create, risk: write, description: Create a policy. It has no effect until attached.}
      GET /node-type-policies/policies/{policyId}: {verb: get, risk: read, description: One policy with its rules.}
      PUT /node-type-policies/policies/{policyId}:
        {verb: update, risk: destructive, arguments: *policyVersion, description: Replace a policy's rules.}
      DELETE /node-type-policies/policies/{policyId}: {verb: delete, risk: destructive, description: Delete a policy.}
      PUT /node-type-policies/scopes/{scopeId}/attachments:
        {verb: attach, risk: destructive, description: Replace the list of policies that bind the instance or a project.}

  packages:
    title: Workflow packages
    operations:
      POST /n8n-packages/export:
        withheld: Its reply is a gzip archive of workflows, which cannot be redacted. `n8nwright backup` writes them to files.
      POST /n8n-packages/import:
        withheld: >-
          It takes a gzip archive, which could overwrite, open or publish any workflow unseen. `n8nwright apply` shows
          its plan first.

  projects:
    title: Projects
    plan: *paid
    operations:
      GET /projects: {verb: list, risk: read, description: List projects.}
      POST /projects: {verb: create, risk: write, description: Create a team project.}
      PUT /projects/{projectId}: {verb: update, risk: write, description: Rename a project.}
      DELETE /projects/{projectId}:
        {verb: delete, risk: destructive, accessCheck: check_project_access, description: Delete a project with its workflows and credentials.}
      GET /projects/{projectId}/users: {verb: members, risk: read, description: List a project's members and their roles.}
      POST /projects/{projectId}/users:
        {verb: add_members, risk: destructive, description: "Give users access to a project, with a role such as project:editor."}
      PATCH /projects/{projectId}/users/{userId}: {verb: set_member_role, risk: destructive, description: Change a member's role.}
      DELETE /projects/{projectId}/users/{userId}: {verb: remove_member, risk: destructive, description: Take a user out of a project.}

  promotions:
    title: Promotions through Git
    plan: *paid
    operations:
      GET /promotions/providers: {verb: list_providers, risk: read, description: List the stored Git logins.}
      POST /promotions/providers:
        {verb: create_provider, risk: write, secrets: [password], description: "Store a Git login: a token, or a new SSH key whose public half is returned."}
      GET /promotions/providers/{providerId}: {verb: get_provider, risk: read, description: "One Git login, without its secret."}
      PUT /promotions/providers/{providerId}:
        {verb: update_provider, risk: destructive, secrets: [password], description: Rename a Git login or replace its secret.}
      DELETE /promotions/providers/{providerId}: {verb: delete_provider, risk: destructive, description: Delete a Git login.}
      GET /promotions/connections: {verb: list_connections, risk: read, description: List the connections to Git repositories.}
      POST /promotions/connections: {verb: create_connection, risk: write, description: Connect a Git repository.}
      GET /promotions/connections/{connectionId}: {verb: get_connection, risk: read, description: One connection with its branches.}
      PUT /promotions/connections/{connectionId}:
        {verb: update_connection, risk: destructive, description: "Change a connection's name, repository or login."}
      DELETE /promotions/connections/{connectionId}: {verb: delete_connection, risk: destructive, description: Delete a connection.}
      PUT /promotions/connections/{connectionId}/configs/apply:
        {verb: configure_apply, risk: destructive, description: Set the branch that this instance takes changes from.}
      PUT /promotions/connections/{connectionId}/configs/promote:
        {verb: configure_promote, risk: destructive, description: Set the branch that this instance sends changes to.}
      DELETE /promotions/connections/{connectionId}/configs/{direction}:
        {verb: delete_config, risk: destructive, description: Remove the branch setting of one direction.}
      POST /promotions/connections/{connectionId}/{direction}/clone:
        {verb: clone, risk: write, openWorld: true, description: "Check out a direction's branch, as apply and promote need."}
      POST /promotions/connections/{connectionId}/{direction}/disconnect:
        {verb: disconnect, risk: write, description: Drop a direction's checkout and keep its settings.}
      GET /promotions/connections/{connectionId}/projects: {verb: list_projects, risk: read, description: The projects on a connection.}
      POST /promotions/connections/{connectionId}/projects/{projectId}:
        {verb: add_project, risk: write, description: Put a project on a connection.}
      DELETE /promotions/connections/{connectionId}/projects/{projectId}:
        {verb: remove_project, risk: destructive, description: Take a project off a connection.}
      GET /promotions/projects/{projectId}/changes/{direction}:
        {verb: changes, risk: read, accessCheck: none, description: Name the workflows of a project that differ from its branch.}
      POST /promotions/connections/{connectionId}/promote:
        {verb: promote, risk: destructive, openWorld: true, accessCheck: require_all_workflows, description: Commit and push every team project.}
      POST /promotions/connections/{connectionId}/apply:
        verb: apply
        risk: destructive
        openWorld: true
        accessCheck: require_all_workflows
        description: Overwrite this instance's projects with the branch. Status blocked means that something needs set-up first.
      POST /promotions/connections/{connectionId}/apply/continue:
        {verb: continue_apply, risk: destructive, openWorld: true, accessCheck: require_all_workflows, description: Finish an apply that was blocked.}

  role_mappings:
    title: Roles from single sign-on
    plan: *paid
    operations:
      GET /role-mapping-rules: {verb: list, risk: read, description: List the rules that give users a role when they sign in.}
      POST /role-mapping-rules:
        {verb: create, risk: destructive, description: Give a role to each user whose sign-in claims match an expression.}
      PATCH /role-mapping-rules/{ruleId}: {verb: update, risk: destructive, description: Change a rule.}
      DELETE /role-mapping-rules/{ruleId}: {verb: delete, risk: destructive, description: Delete a rule.}
      POST /role-mapping-rules/{ruleId}/move: {verb: move, risk: destructive, description: Change the order in which rules are tried.}

  roles:
    title: Roles
    plan: *enterprise
    operations:
      GET /roles: {verb: list, risk: read, plan: null, description: List instance and project roles with their scopes.}
      POST /roles: {verb: create, risk: write, description: Create a custom role.}
      GET /roles/{roleSlug}: {verb: get, risk: read, plan: null, description: "One role, such as global:member."}
      PUT /roles/{roleSlug}: {verb: update, risk: destructive, override: merge_stored_fields, description: Change the given fields of a custom role.}
      DELETE /roles/{roleSlug}: {verb: delete, risk: destructive, description: Delete a custom role.}

  settings:
    title: Instance settings
    operations:
      GET /settings/ldap: {verb: get_ldap, risk: read, plan: *business, secrets: &ldap [bindingAdminPassword], description: The LDAP settings.}
      PUT /settings/ldap:
        verb: update_ldap
        risk: destructive
        plan: *business
        override: merge_stored_fields
        secrets: *ldap
        description: Change the given LDAP settings. Turning loginEnabled off deletes every user's LDAP identity.
      GET /settings/ldap/sync: {verb: list_ldap_syncs, risk: read, plan: *business, description: List past LDAP synchronizations.}
      POST /settings/ldap/sync:
        verb: sync_ldap
        risk: destructive
        openWorld: true
        plan: *business
        description: Create, update and disable users to match LDAP. Type dry only counts them.
      GET /settings/otel:
        {verb: get_otel, risk: read, accessCheck: none, secrets: &otel [exporterHeaders], description: The OpenTelemetry settings.}
      PUT /settings/otel:
        verb: update_otel
        risk: destructive
        openWorld: true
        accessCheck: require_all_workflows
        override: merge_stored_fields
        secrets: *otel
        description: Change the given OpenTelemetry settings, which decide where the traces of every run are sent.
      POST /settings/otel/test-trace:
        {verb: test_otel, risk: write, openWorld: true, secrets: *otel, description: Send one test span to a collector.}
      GET /settings/security-policy:
        {verb: get_security_policy, risk: read, plan: *paid, accessCheck: none, description: What users may publish and share from personal projects.}
      PUT /settings/security-policy:
        verb: update_security_policy
        risk: destructive
        plan: *paid
        accessCheck: none
        override: merge_stored_fields
        omit: [publishedPersonalWorkflowsCount, sharedPersonalWorkflowsCount, sharedPersonalCredentialsCount]
        description: Change the given parts of the security policy.
      GET /settings/sso/oidc: {verb: get_oidc, risk: read, plan: *paid, secrets: &oidc [clientSecret], description: The OpenID Connect sign-in settings.}
      PUT /settings/sso/oidc:
        verb: update_oidc
        risk: destructive
        plan: *paid
        override: merge_stored_fields
        secrets: *oidc
        description: Change the given OpenID Connect settings. A mistake can lock users out.
      GET /settings/sso/saml: {verb: get_saml, risk: read, plan: *business, secrets: &saml [signingPrivateKey], description: The SAML sign-in settings.}
      PUT /settings/sso/saml:
        verb: update_saml
        risk: destructive
        plan: *business
        override: merge_stored_fields
        secrets: *saml
        omit: [entityID, returnUrl]
        description: Change the given SAML settings. A mistake can lock users out.

  source_control:
    title: Source control
    plan: *business
    accessCheck: require_all_workflows
    operations:
      GET /source-control/status: {verb: status, risk: read, openWorld: true, accessCheck: none, description: Name what a push or a pull would change.}
      POST /source-control/pull:
        verb: pull
        risk: destructive
        openWorld: true
        description: Overwrite workflows, tags and variables with those in Git.
        arguments: {force: {description: Discard local changes.}}
      POST /source-control/push: {verb: push, risk: destructive, openWorld: true, description: Commit and push the named items.}

  tags:
    title: Tags
    operations:
      GET /tags: {verb: list, risk: read, description: List workflow tags.}
      POST /tags: {verb: create, risk: write, description: Create a tag.}
      GET /tags/{tagId}: {verb: get, risk: read, description: One tag.}
      PUT /tags/{tagId}: {verb: update, risk: write, accessCheck: check_tag_access, description: Rename a tag.}
      DELETE /tags/{tagId}: {verb: delete, risk: destructive, accessCheck: check_tag_access, description: "Delete a tag, and take it off every workflow."}

  test_runs:
    title: Evaluation runs
    accessCheck: check_workflow_access
    operations:
      GET /workflows/{workflowId}/test-runs: {verb: list, risk: read, description: List a workflow's evaluation runs.}
      POST /workflows/{workflowId}/test-runs:
        verb: start
        risk: destructive
        openWorld: true
        plan: &evaluations a plan with evaluations
        description: Run a workflow for real on each row of its Evaluation Trigger's data set.
      GET /workflows/{workflowId}/test-runs/{runId}: {verb: get, risk: read, description: An evaluation run's status and metrics.}
      POST /workflows/{workflowId}/test-runs/{runId}/cancel:
        {verb: cancel, risk: destructive, plan: *evaluations, description: Cancel an evaluation run.}
      GET /workflows/{workflowId}/test-runs/{runId}/test-cases: {verb: list_cases, risk: read, description: The result for each row of an evaluation run.}

  users:
    title: Users
    operations:
      GET /users: {verb: list, risk: read, secrets: &invitation [inviteAcceptUrl], description: List users.}
      POST /users:
        verb: invite
        aliases: [create]
        risk: destructive
        openWorld: true
        body: users
        secrets: *invitation
        description: Invite users by email. The link is not returned; if no email is sent, the owner copies it in Settings > Users.
        arguments: {users.role: {description: "global:member by default."}}
      GET /users/{userId}: {verb: get, risk: read, secrets: *invitation, description: "One user, by id or email."}
      DELETE /users/{userId}:
        verb: delete
        risk: destructive
        accessCheck: check_user_access
        description: Delete a user with their personal workflows and credentials. To keep those, transfer each one first.
      PATCH /users/{userId}/role:
        {verb: set_role, risk: destructive, plan: *paid, description: "Change a user's instance role, such as to global:admin."}

  variables:
    title: Variables
    plan: a paid plan, such as Enterprise or Cloud Pro
    operations:
      GET /variables: {verb: list, risk: read, description: List the variables that workflows read as $vars.}
      POST /variables: {verb: create, risk: write, description: "Create a variable, for all or for one project."}
      PUT /variables/{variableId}: {verb: update, risk: destructive, description: Overwrite a variable. Published workflows see it at once.}
      DELETE /variables/{variableId}: {verb: delete, risk: destructive, description: Delete a variable.}

  workflows:
    title: Workflows
    accessCheck: check_workflow_access
    operations:
      GET /workflows:
        verb: list
        risk: read
        accessCheck: reduce_to_previews
        description: List workflows, without their nodes.
        fixed: {excludePinnedData: true}
        arguments: {tags: {description: "Names, with commas between."}}
      POST /workflows:
        verb: create
        risk: write
        # A new workflow is made inside the boundary.
        accessCheck: none
        override: create_workflow
        description: Create an unpublished workflow from n8n's JSON.
        omit: [shared]
        optional: [connections, settings]
        arguments: *rawWorkflow
      GET /workflows/{workflowId}:
        verb: get
        risk: read
        override: get_workflow_draft
        description: A workflow's draft as n8n's JSON.
        truncationHint: Do not send this back, as what is cut would be deleted. Use get_workflow_details and update_workflow.
      PUT /workflows/{workflowId}:
        verb: update
        risk: write
        override: save_workflow
        description: Replace the given parts of a workflow's draft. Settings that are left out stay.
        omit: [shared]
        fixed: {publishIfActive: false}
        optional: [name, nodes, connections, settings]
        arguments: *rawWorkflow
        extra:
          versionId: {description: "As last read. If the draft has changed since, nothing is saved."}
          publish: {type: boolean, description: Make the result live.}
      DELETE /workflows/{workflowId}:
        {verb: delete, risk: destructive, override: delete_workflow, description: Delete a workflow with its history and runs.}
      POST /workflows/{workflowId}/publish:
        verb: publish
        aliases: [activate]
        previousRoute: POST /workflows/{workflowId}/activate
        risk: write
        openWorld: true
        override: publish_workflow
        description: Make a version live, by default the draft. name and description label that version.
      POST /workflows/{workflowId}/unpublish:
        verb: unpublish
        aliases: [deactivate]
        previousRoute: POST /workflows/{workflowId}/deactivate
        risk: write
        override: send_and_wait_until_unpublished
        description: Take a workflow out of production.
      POST /workflows/{workflowId}/archive:
        {verb: archive, risk: destructive, override: send_and_wait_until_unpublished, description: Unpublish a workflow and put it in the archive.}
      POST /workflows/{workflowId}/unarchive:
        {verb: unarchive, risk: write, override: send_and_preview_workflow, description: "Bring a workflow back from the archive, unpublished."}
      GET /workflows/{workflowId}/history: {verb: history, risk: read, description: List a workflow's saved versions.}
      GET /workflows/{workflowId}/versions/{versionId}:
        verb: get_version
        previousRoute: GET /workflows/{workflowId}/{versionId}
        risk: read
        description: The nodes and connections of a saved version.
      GET /workflows/{workflowId}/tags: {verb: get_tags, risk: read, description: A workflow's tags.}
      PUT /workflows/{workflowId}/tags: {verb: set_tags, risk: write, body: tags, description: Replace a workflow's tags.}
      PUT /workflows/{workflowId}/transfer: {verb: transfer, risk: destructive, description: Hand a workflow to another project.}
