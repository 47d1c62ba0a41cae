# The words and examples of /openapi.json. Parameters, bodies, replies and schemas are added from the code, so only a
# body that is no record is spelled out here. OpenApiTest fails if a route has no entry, or an entry has no route.
openapi: 3.1.0
info:
  title: Pawl
  version: "1"
  license: { name: Apache-2.0, identifier: Apache-2.0 }
  description: |
    Send files, and get a verdict and a preview URL.

    You name each project. **Head** is its newest version, and **live** is the newest that passed its check. A 202
    means that the request is stored and will be carried out. With `Prefer: wait=N`, the status is 200 if the work
    ended within N seconds. A build that failed is a 200 too, so read its `status`.
servers:
  - url: /
security:
  - key: []
tags:
  - { name: Builds, description: "Versions, and the attempts to make them live" }
  - { name: Projects, description: Settings and lifecycle }
  - { name: Files, description: "Any version's files, from the store" }
  - { name: Data, description: "What an app's users entered, as Pawl last saved it" }
  - { name: Events, description: Streams and logs }
  - { name: Workspace, description: "Commands, attachments and artifacts" }
  - { name: Tools, description: "For agents, over REST and MCP" }
  - { name: Webhooks, description: Signed events for your server }
  - { name: Operations, description: "Keys, limits and health" }

# Used below or by the code, and left out of the document.
x-shared:
  parameters:
    project: "Your name for it: up to 128 letters, digits, dots, hyphens and underscores."
    version: A number, `head` or `live`.
    path: Relative to the project's root.
    id: As the reply that made it gave.
    delivery: The delivery's `id`.
    name: Its name.
    tenant: The tenant's name.
    Prefer: "`wait=N` waits up to N seconds, 1800 at most."
    Idempotency-Key: A repeat with the same key and body gets the first result.
    Last-Event-ID: Resumes after this event.
    MCP-Protocol-Version: As `initialize` agreed.
    structuredContent: Adds the whole result of each tool call as structured content.
    before: The `next` of the previous page.
    after: The `next` of the previous page. In a stream, the id of the last event that you saw.
    limit: From 1 to 1000.
    glob: A `.gitignore` pattern with alternatives, such as `src/**/*.{ts,tsx}`.
    content: Adds each file's `content` and `encoding`.
    from: A version. By default the one before `to`.
    to: A version. By default `version`.
    sandbox: "`preview`, the default, or `workspace`."
    save: The number of an earlier save. By default the latest.
    subfolder: Takes only this folder, as the project's root.
    build: "`false` stores the version without building it."
    message: A note for the history.
  webhook:
    tags: [Webhooks]
    security: []
    parameters:
      - { name: webhook-id, in: header, required: true, schema: { type: string }, description: The same for each attempt. }
      - { name: webhook-timestamp, in: header, required: true, schema: { type: string }, description: "The attempt's time, in Unix seconds." }
      - { name: webhook-signature, in: header, required: true, schema: { type: string }, description: As Standard Webhooks specifies. }
    responses:
      2XX: { description: Taken. Any other reply is retried. }
      "410": { description: Disables the webhook. }
  waited: &waited
    "200": { description: It ended within the wait. }
    "202": { description: "It is stored, and will be carried out." }
  created: &created
    "201": { description: Created. Its secret is never shown again. }
  bytes: &bytes
    schema: { type: string, format: binary }
  download: &download
    "200": { description: The bytes., content: { "*/*": *bytes } }

paths:
  /v1/projects/{project}/builds:
    post:
      operationId: createBuild
      tags: [Builds]
      summary: Store a version and build it
      description: Makes the project if it is new. An empty body builds head again.
      responses: *waited
    get: { operationId: listBuilds, tags: [Builds], summary: "List builds, newest first" }
  /v1/projects/{project}/builds/{version}:
    get: { operationId: getBuild, tags: [Builds], summary: "Get a build, or wait for its verdict" }
  /v1/projects/{project}/builds/{version}/cancel:
    post: { operationId: cancelBuild, tags: [Builds], summary: Cancel a build, responses: *waited }
  /v1/projects/{project}/builds/{version}/screenshot:
    get:
      operationId: getScreenshot
      tags: [Builds]
      summary: Get a picture of the checked page
      responses:
        "200": { description: It is stored shortly after the verdict., content: { image/png: *bytes } }
  /v1/projects/{project}/builds/{version}/diagnostics:
    get: { operationId: getDiagnostics, tags: [Builds], summary: "Get type errors and undefined names, or wait for them" }
  /v1/projects/{project}/restore:
    post: { operationId: restoreVersion, tags: [Builds], summary: Make a new version from an old one, responses: *waited }
  /v1/projects/{project}/imports:
    post: { operationId: importSource, tags: [Builds], summary: Import from git or another project, responses: *waited }
  /v1/projects/{project}/imports/archive:
    post:
      operationId: importArchive
      tags: [Builds]
      summary: Import a zip, tar or tar.gz file
      requestBody: { required: true, content: { application/octet-stream: *bytes } }
      responses: *waited

  /v1/projects:
    get: { operationId: listProjects, tags: [Projects], summary: List projects by name }
  /v1/projects/{project}:
    get: { operationId: getProject, tags: [Projects], summary: "Get a project, without waking it" }
    patch:
      operationId: updateProject
      tags: [Projects]
      summary: Change settings
      description: Makes the project if it is new. Once it has files, any change but `pauseAfterSeconds` makes a version.
      responses: *waited
    delete: { operationId: deleteProject, tags: [Projects], summary: "Remove a project, its data and its sandboxes" }
  /v1/projects/{project}/pause:
    post: { operationId: pauseProject, tags: [Projects], summary: Pause the sandboxes, responses: *waited }
  /v1/projects/{project}/resume:
    post: { operationId: resumeProject, tags: [Projects], summary: Wake the preview, responses: *waited }
  /v1/projects/{project}/stop:
    post: { operationId: stopProject, tags: [Projects], summary: "Remove the sandboxes, and keep the versions and the data", responses: *waited }
  /v1/projects/{project}/restart:
    post: { operationId: restartProject, tags: [Projects], summary: Restart the server, responses: *waited }
  /v1/projects/{project}/preview-url:
    post: { operationId: replacePreviewUrl, tags: [Projects], summary: Replace a leaked preview URL }

  /v1/projects/{project}/files:
    get: { operationId: listFiles, tags: [Files], summary: List a version's files }
  /v1/projects/{project}/files/{path}:
    get: { operationId: getFile, tags: [Files], summary: Get a file's bytes, responses: *download }
  /v1/projects/{project}/archive:
    get:
      operationId: getArchive
      tags: [Files]
      summary: Download a version
      responses:
        "200": { description: A zip file that keeps executable bits., content: { application/zip: *bytes } }
  /v1/projects/{project}/diff:
    get: { operationId: getDiff, tags: [Files], summary: Compare two versions }

  /v1/projects/{project}/data:
    get: { operationId: listData, tags: [Data], summary: List the app's saved data }
    delete:
      operationId: resetData
      tags: [Data]
      summary: Start the app's data afresh
      description: Removes every save for good, and replaces the sandbox.
  /v1/projects/{project}/data/restore:
    post:
      operationId: restoreData
      tags: [Data]
      summary: Go back to an earlier save
      description: Saves the data as it is, and restarts the app with that of `save`.
      responses: *waited
  /v1/projects/{project}/data/{path}:
    get: { operationId: getDataFile, tags: [Data], summary: Get a saved file's bytes, responses: *download }

  /v1/projects/{project}/events:
    get:
      operationId: streamEvents
      tags: [Events]
      summary: Follow a project
      description: Starts from now. With `version`, it carries one build from its start, and closes after the verdict.
      security: &streams [{ key: [] }, { token: [] }]
      responses:
        "200":
          description: Server-sent events. The schema is that of `data`, and `x-events` has it by each event's name.
          content:
            text/event-stream:
              example: { version: 4, status: ready }
              schema:
                anyOf:
                  - &build { $ref: "#/components/schemas/StreamEventBuild" }
                  - &step { $ref: "#/components/schemas/StreamEventStep" }
                  - &log { $ref: "#/components/schemas/StreamEventLog" }
                  - &project { $ref: "#/components/schemas/StreamEventProject" }
                  - &notice { $ref: "#/components/schemas/StreamEventNotice" }
                  - &command { $ref: "#/components/schemas/StreamEventCommand" }
                  - &visitorError { $ref: "#/components/schemas/StreamEventVisitorError" }
              x-events:
                build: *build
                step: *step
                log: *log
                project: *project
                notice: *notice
                command: *command
                visitor_error: *visitorError
  /v1/projects/{project}/logs:
    get: { operationId: listLogs, tags: [Events], summary: "List log lines, oldest first" }
  /v1/projects/{project}/visitor-errors:
    get: { operationId: listVisitorErrors, tags: [Events], summary: "List errors from visitors' browsers, latest first" }
  /v1/projects/{project}/tokens:
    post:
      operationId: createToken
      tags: [Events]
      summary: Make a token with which a browser can follow a project
      responses: *created

  /v1/projects/{project}/commands:
    post: { operationId: runCommand, tags: [Workspace], summary: Run a command in the workspace, responses: *waited }
    get: { operationId: listCommands, tags: [Workspace], summary: "List commands, newest first" }
  /v1/projects/{project}/commands/{id}:
    get: { operationId: getCommand, tags: [Workspace], summary: "Get a command, or wait for its end" }
  /v1/projects/{project}/commands/{id}/cancel:
    post: { operationId: cancelCommand, tags: [Workspace], summary: Cancel a command, responses: *waited }
  /v1/projects/{project}/commands/{id}/events:
    get:
      operationId: streamCommand
      tags: [Workspace]
      summary: Follow a command's output
      security: *streams
      responses:
        "200":
          description: Server-sent `output` events, then one `command` event. The schema is that of `data`.
          content:
            text/event-stream:
              example: { stdout: "ok\n", stderr: "" }
              schema:
                anyOf: [&output { $ref: "#/components/schemas/StreamEventOutput" }, *command]
              x-events: { output: *output, command: *command }
  /v1/projects/{project}/attachments:
    get: { operationId: listAttachments, tags: [Workspace], summary: List attachments }
  /v1/projects/{project}/attachments/{name}:
    put:
      operationId: putAttachment
      tags: [Workspace]
      summary: Upload a file for commands to use
      requestBody: { required: true, content: { application/octet-stream: *bytes } }
    get: { operationId: getAttachment, tags: [Workspace], summary: Download an attachment, responses: *download }
    delete: { operationId: deleteAttachment, tags: [Workspace], summary: Remove an attachment }
  /v1/projects/{project}/artifacts:
    get: { operationId: listArtifacts, tags: [Workspace], summary: "List what commands made, newest first" }
  /v1/projects/{project}/artifacts/{id}:
    get: { operationId: getArtifact, tags: [Workspace], summary: Download an artifact, responses: *download }
    delete: { operationId: deleteArtifact, tags: [Workspace], summary: Remove an artifact }

  /v1/tools:
    get: { operationId: listTools, tags: [Tools], summary: "List the tools, to pass to a model" }
  /v1/projects/{project}/tools/{name}:
    post:
      operationId: callTool
      tags: [Tools]
      summary: Call any tool by its name
      responses:
        "200": { description: "The result, even of a call that was refused. Read `ok`." }
  /v1/projects/{project}/mcp:
    post:
      operationId: sendMcpMessage
      tags: [Tools]
      summary: The same tools, over MCP's streamable HTTP
      responses:
        "200": { description: A JSON-RPC 2.0 response., content: { application/json: { schema: { type: object, additionalProperties: true } } } }
        "202": { description: A notification was taken., content: {} }

  /v1/webhooks:
    post:
      operationId: createWebhook
      tags: [Webhooks]
      summary: Add a webhook
      requestBody: { content: { application/json: { schema: { required: [url] } } } }
      responses: *created
    get: { operationId: listWebhooks, tags: [Webhooks], summary: List webhooks }
  /v1/webhooks/{id}:
    get: { operationId: getWebhook, tags: [Webhooks], summary: Get a webhook }
    patch: { operationId: updateWebhook, tags: [Webhooks], summary: "Change, disable or enable a webhook" }
    delete: { operationId: deleteWebhook, tags: [Webhooks], summary: Remove a webhook and its deliveries }
  /v1/webhooks/{id}/rotate:
    post:
      operationId: rotateWebhookSecret
      tags: [Webhooks]
      summary: Make a new secret
      description: The one before it also signs for 24 hours.
  /v1/webhooks/{id}/test:
    post: { operationId: testWebhook, tags: [Webhooks], summary: Send a test event, responses: *waited }
  /v1/webhooks/{id}/deliveries:
    get: { operationId: listDeliveries, tags: [Webhooks], summary: "List deliveries, newest first" }
  /v1/webhooks/{id}/deliveries/{delivery}/resend:
    post: { operationId: resendDelivery, tags: [Webhooks], summary: Make another attempt now, responses: *waited }

  /v1/keys:
    post: { operationId: createKey, tags: [Operations], summary: Make an API key, responses: *created }
    get: { operationId: listKeys, tags: [Operations], summary: List API keys }
  /v1/keys/{id}:
    delete: { operationId: revokeKey, tags: [Operations], summary: Revoke an API key }
  /v1/tenants/{tenant}/limits:
    get: { operationId: getTenantLimits, tags: [Operations], summary: Get a tenant's limits }
    put: { operationId: setTenantLimits, tags: [Operations], summary: "Set a tenant's limits, with the operator's key" }
  /health:
    get:
      operationId: getHealth
      tags: [Operations]
      summary: Whether this node can take requests
      security: []
      responses:
        "200":
          description: It can.
          content: &health
            application/json:
              schema: { type: object, properties: { status: { type: string } }, required: [status] }
        "503": { description: It cannot., content: *health }

webhooks:
  build.ready: { post: { summary: A version passed its check and is live } }
  build.failed: { post: { summary: "A version broke, with no live one to return to" } }
  build.rolled_back: { post: { summary: "A version broke, and the preview stays on live" } }
  build.superseded: { post: { summary: A newer version was built instead } }
  build.cancelled: { post: { summary: A build was cancelled } }
  build.stored: { post: { summary: A version was stored and not built } }
  project.starting: { post: { summary: A project is starting } }
  project.running: { post: { summary: A project's preview is up } }
  project.paused: { post: { summary: A project was paused } }
  project.stopped: { post: { summary: A project has no preview sandbox } }
  project.deleted: { post: { summary: A project was deleted } }
  project.notice: { post: { summary: "Something happened outside a build, such as a crash" } }
  command.ended: { post: { summary: A command ended } }
  visitor.error: { post: { summary: "A visitor's browser reported an error that is new for its version" } }
  webhook.test: { post: { summary: You asked for a test } }

components:
  securitySchemes:
    key: { type: http, scheme: bearer, description: An API key. }
    token: { type: apiKey, in: query, name: token, description: "From `createToken`. It opens only one project's streams." }
  schemas:
    BuildRequest:
      description: A change to a project's files. Every field is optional.
      properties:
        delete: { description: Paths of files or folders. }
        addPackages: { description: "Edits `package.json`, as in `zod@3`." }
        base: { description: "`live` drops broken work. By default `head`." }
        baseVersion: { description: The version that you last saw. A 409 if a file that you touch has changed since. }
        replace: { description: "`true` makes `files` the whole tree." }
        build: { description: "`false` stores the version without building it." }
        message: { description: A note for the history. }
      examples:
        - { files: [{ path: index.html, content: <h1>Shop</h1> }], message: First page }
    BuildRequestFile:
      properties:
        path: { description: Relative to the project's root. }
        encoding: { description: By default `utf-8`. }
        executable: { description: By default a file keeps its mode. }
    Build:
      description: A version, and the attempt to make it live.
      properties:
        status: { description: "`failed` and `rolled_back` both broke: the first had no live version to return to." }
        liveVersion: { description: "What was live when the build ended, or is live now if it has not." }
        previewUrl: { description: "The same for a project's life. Anyone who has it can open it." }
        screenshotUrl: { description: A path of this API. }
        errors: { description: "All that were found, with `error` first." }
        checkedPaths: { description: The pages that the check opened. }
        text: { description: "The verdict in words, for a model." }
        workflowUrl: { description: The build in Temporal's UI. }
      examples:
        - project: shop
          version: 4
          status: rolled_back
          message: Add cart
          liveVersion: 3
          supersededBy: null
          previewUrl: https://6f1c0a9e3b7d4852a1c9e07d5b3f2a68.preview.example.com
          screenshotUrl: /v1/projects/shop/builds/4/screenshot
          workflowId: default.shop.1b9d6bcd.v4
          workflowUrl: null
          steps:
            - { name: write_files, status: done, attempts: 1, durationMs: 21 }
            - { name: preview, status: failed, attempts: 1, durationMs: 340 }
            - { name: rollback, status: done, attempts: 1, durationMs: 410 }
          error: &error
            code: MISSING_EXPORT
            blame: code
            message: lucide-react has no export named Basket.
            file: src/App.tsx
            line: 2
          errors: [*error]
          warnings: []
          checkedPaths: [/]
          text: Version 4 is stored, but it does not work. The preview stays on version 3.
          fileCount: 12
          totalBytes: 20480
          createdAt: &time "2027-01-04T09:30:12.480Z"
          startedAt: *time
          endedAt: "2027-01-04T09:30:13.251Z"
    BuildError:
      description: Why a build or a wake failed, in a form that a model can act on.
      properties:
        blame: { description: "`code`: fix the files. `platform`: build again." }
        file: { description: Relative to the project's root. }
        line: { description: "In the source as you wrote it, from 1." }
        logTail: { description: The part of the log that explains it. }
      examples: [*error]
    BuildWarning:
      description: Something to know that failed nothing.
    Step:
      properties:
        reason: { description: Why it waits. }
    RestoreRequest:
      examples: [{ version: 3 }]
    ImportRequest:
      description: Either `gitUrl` with its `ref`, or `project` with its `version`.
      examples: [{ project: starter, message: From the starter }]
    ImportResult:
      properties:
        notes: { description: What was left out or changed on the way. }
    Project:
      properties:
        id: { description: The name that you gave it. }
        pending: { description: The lifecycle call that is not yet done. }
        workspace: { description: Null until the project first needs one. }
      examples:
        - id: shop
          state: running
          pending: null
          headVersion: 4
          liveVersion: 3
          previewUrl: https://6f1c0a9e3b7d4852a1c9e07d5b3f2a68.preview.example.com
          sandboxId: i4kq0v7m2xw9b1c8d3e5f
          lastError: *error
          workspace: null
          settings:
            { env: [API_TOKEN], installCommand: null, startCommand: null, port: null, checkPaths: [], template: null,
              services: [], dataPaths: [], pauseAfterSeconds: 300 }
          createdAt: *time
          updatedAt: *time
          activeAt: *time
    ConfiguredProject:
      properties:
        build: { description: Null if the change made no version. }
    Settings:
      properties:
        env: { description: Only the names. Values are write-only. }
    SettingsPatch:
      description: A field that you leave out keeps its value, and `null` resets it.
      properties:
        env: { description: Merges by name. A `null` value removes a name. }
        checkPaths: { description: The pages that the check opens. }
        services: { description: Replaces the list before it. }
        dataPaths: { description: "Patterns that add paths to the app's data, or after `!` leave them out." }
        pauseAfterSeconds: { description: How long the project may be idle. Applies at once. }
      examples: [{ env: { API_TOKEN: s3cret-value }, pauseAfterSeconds: 600 }]
    ServiceRequest:
      description: A further process with a URL of its own.
      properties:
        sandbox: { description: By default `workspace`. }
        onHealthy: { description: A request that the service gets after each start. }
    FileListingFile:
      properties:
        content: { description: Only with `content=true`. }
    DiffFile:
      properties:
        patch: { description: In git's format. Only the header if the file is binary. }
    CommandRequest:
      properties:
        command: { description: For bash. }
        cwd: { description: "Absolute, or relative to the project's root." }
        env: { description: "All that it gets, beyond the template's own variables." }
      examples: [{ command: npm test, timeoutSeconds: 120 }]
    Command:
      properties:
        status: { description: "`completed` has any exit code. `failed` is Pawl's or E2B's failure." }
        stdout: { description: "Null in a list, as is `stderr`." }
        version: { description: The version that its changes to the source made. }
        conflicts: { description: The paths that it changed and that were also edited meanwhile. }
    Artifact:
      properties:
        url: { description: A path of this API. Null if the file stayed in the workspace. }
    Attachment:
      properties:
        path: { description: Where commands find it. }
    ToolResult:
      properties:
        ok: { description: "False if the call was refused, or what it started has failed." }
        text: { description: All that a model needs. }
        data: { description: "The same facts for a program, such as the build." }
      examples: [{ ok: false, code: EDIT_NO_MATCH, text: "EDIT_NO_MATCH: oldText is not in the file.", truncated: false }]
    WebhookRequest:
      description: In a change, a field that you leave out keeps its value.
      properties:
        events: { description: Empty for all of them. }
      examples: [{ url: "https://example.com/pawl", events: [build.ready, build.failed, build.rolled_back] }]
    WebhookWithSecret:
      properties:
        secret: { description: Signs each delivery. It is never shown again. }
    Delivery:
      description: One event on its way to one webhook, and what came of the last attempt.
      properties:
        id: { description: What the receiver sees as `webhook-id`. }
    WebhookPayloadBuildData:
      examples:
        - { project: shop, version: 4, status: rolled_back, message: Add cart, liveVersion: 3, supersededBy: null, error: *error }
    KeyRequest:
      properties:
        tenant: { description: By default your own. Only the operator's key can name another. }
      examples: [{ label: staging }]
    Key:
      properties:
        key: { description: Only in the reply that makes it. }
    TenantLimits:
      description: The most awake sandboxes, projects, stored bytes and waiting builds that a tenant may have. Null stands for the default.
    TokenRequest:
      examples: [{ ttlSeconds: 900 }]
    Problem:
      description: An RFC 9457 problem. A refused request stores nothing.
      properties:
        code: { description: "Stable, such as `PROJECT_NOT_FOUND` or `VERSION_CONFLICT`." }
      examples: [{ title: Not Found, status: 404, code: PROJECT_NOT_FOUND, detail: There is no project shop. }]
