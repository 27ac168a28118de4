title: Projects, folders and credentials
shared:
  limit: &limit {type: integer, minimum: 1, maximum: 100, default: 100, doc: How many to return.}
  count: &count {type: integer, required: true, doc: "The number of matches, whatever the limit."}
tools:
  - name: search_projects
    description: >-
      Find the id of a project that the user names. "personal" works as the id of their own. If the reply has a hint,
      follow it and do not guess.
    since: 2.14.0
    risk: read
    handler: lookups.search_projects
    input:
      query: {doc: "Part of a name, in any case."}
      type: {enum: [personal, team], doc: Only projects of this kind.}
      limit: *limit
    output:
      data:
        required: true
        doc: The matches, exact ones first.
        items:
          name: ProjectMatch
          fields:
            id: {required: true, doc: The project's id.}
            name: {required: true, doc: Its name.}
            type: {required: true, enum: [personal, team], doc: Its kind.}
            matchType: {enum: [exact, partial], doc: How the name matches the query.}
      count: *count
      hint: {doc: "What to do when the match is unclear, such as asking the user."}
    notes:
      - When the user names a project, resolve it here first, and pass the id to the workflow and data-table tools.
      - On the free edition, an API key alone sees only its own personal project. Every tool accepts `personal` as that project's id.

  - name: search_folders
    description: Find a folder's id in a project.
    since: 2.14.0
    risk: read
    handler: lookups.search_folders
    input:
      projectId: {required: true, doc: The project to search.}
      query: {doc: "Part of a name, in any case."}
      limit: *limit
    output:
      data:
        required: true
        doc: The matches.
        items:
          name: Folder
          fields:
            id: {required: true, doc: "The folder's id, for create_workflow_from_code."}
            name: {required: true, doc: Its name.}
            parentFolderId: {required: true, nullable: true, doc: "Its parent, or null at the top of the project."}
      count: *count
      note: {doc: Why an instance has no folders.}

  - name: list_credentials
    description: List credentials' ids, names and types. Never their secrets.
    since: 2.21.0
    risk: read
    handler: lookups.list_credentials
    failure: {data: [], count: 0, error: $error}
    truncationHint: Narrow `query` or `type`.
    input:
      limit: {<<: *limit, maximum: 200, default: 200}
      query: {doc: Part of a name.}
      type: {description: "Such as slackApi", doc: "Part of a credential type, such as `slackApi` or `httpHeaderAuth`."}
      projectId: {doc: Only credentials of this project.}
      onlySharedWithMe: {type: boolean, doc: "Only those shared directly with the user, which leaves out global ones. The default is false."}
      view: {enum: [full, outline], default: full, doc: "`outline` is one line a credential: its id, name and type, and its project if they are in several."}
    output:
      outline: {doc: The `outline` view.}
      data:
        doc: The credentials that the user can see, global ones included. Always present in the full view.
        items:
          name: CredentialPreview
          fields:
            id: {required: true, doc: The credential's id.}
            name: {required: true, doc: Its name.}
            type: {required: true, doc: Its type.}
            scopes: {items: {}, doc: "The user's permissions on it, such as `credential:read`. Only with the editor login."}
            isManaged: {type: boolean, doc: "Whether n8n manages it, so that users cannot edit it. Only with the editor login."}
            isGlobal: {type: boolean, doc: Whether every user may use it. Only with the editor login.}
            homeProject:
              name: HomeProject
              required: true
              nullable: true
              doc: The project that owns it.
              fields:
                id: {required: true, doc: The project's id.}
                name: {required: true, doc: Its name.}
                type: {doc: "`personal` or `team`, where n8n tells."}
      count: {type: integer, required: true, doc: How many were returned.}
      error: {doc: Why the call failed.}
    notes:
      - n8n lists credentials to the API key of an owner or admin only. A member needs the editor login.

  - name: create_credential
    deniedWith: [n8n_credentials_create]
    description: Create an empty credential and get a link where the user enters its secrets. Never ask for secrets in chat.
    risk: write
    handler: lookups.create_credential
    input:
      type: {required: true, maxLength: 128, description: "Such as slackApi", doc: "A credential type, such as `slackApi` or `httpHeaderAuth`."}
      name: {required: true, minLength: 3, maxLength: 128, doc: The credential's name.}
      projectId: {doc: The project that owns it. The default is the user's personal project.}
    output:
      id: {required: true, doc: "The credential's id, which a node can use at once."}
      name: {required: true, doc: Its name.}
      url: {required: true, doc: "n8n's own form for it, which needs the user's n8n login."}
      note: {required: true, doc: What the user has to do.}
    notes:
      - If the project has a credential of this name and type, that one is returned unchanged. A member's API key cannot list credentials, so it always creates one.
      - See [Entering secrets](../guides/safety/entering-secrets.md).

  - name: list_workflow_tags
    description: List the instance's workflow tags.
    since: 2.41.1
    listed: false
    risk: read
    handler: lookups.list_workflow_tags
    input:
      limit: {type: integer, minimum: 1, maximum: 500, default: 500, doc: How many to return.}
    output:
      data:
        required: true
        doc: The tags, by name.
        items:
          name: WorkflowTag
          fields:
            id: {required: true, doc: Its id.}
            name: {required: true, doc: Its name.}
            usageCount: {type: integer, required: true, doc: The number of unarchived workflows that have it and that the key can list.}
            createdAt: {required: true, doc: ISO time of creation.}
            updatedAt: {required: true, doc: ISO time of the last change.}
      count: {type: integer, required: true, doc: How many are returned.}
      totalCount: {type: integer, required: true, doc: "The number of tags, whatever the limit."}
    notes:
      - It is not in the tool list, and exists for programs written for n8n's own server.
