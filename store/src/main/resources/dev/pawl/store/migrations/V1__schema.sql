-- One schema for SQLite and PostgreSQL. Times are epoch milliseconds.

create table deployment (
  singleton integer primary key,
  id text not null,
  -- A known text under the encryption key, so that a wrong key is caught at start.
  key_check bytea not null,
  -- The id of the Temporal namespace that has run this database's work since then.
  namespace text not null default '',
  paired_at bigint not null default 0
);

create table tenants (
  name text primary key,
  max_sandboxes integer,
  max_projects integer,
  created_at bigint not null
);

create table api_keys (
  id text ${bytewise} primary key,
  hash text not null unique,
  tenant text not null references tenants,
  label text not null,
  created_at bigint not null,
  revoked_at bigint
);
create index api_keys_by_tenant on api_keys (tenant, id);

create table projects (
  id text primary key,
  tenant text not null references tenants,
  name text ${bytewise} not null,
  preview_label text not null unique,
  state text not null,
  head_version integer not null default 0,
  live_version integer,
  settings bytea not null,
  pause_after_seconds integer not null,
  sandbox text,
  last_error text,
  wish text,
  wish_number bigint not null default 0,
  -- Fences stalled workers: each piece of work gets a higher one.
  epoch bigint not null default 0,
  -- The workflow needs a signal while these two differ.
  intents bigint not null default 0,
  signalled bigint not null default 0,
  last_event bigint not null default 0,
  active_at bigint not null,
  visited boolean not null default false,
  deleted boolean not null default false,
  created_at bigint not null,
  updated_at bigint not null
);
create unique index projects_by_name on projects (tenant, name) where not deleted;
create index projects_unsignalled on projects (id) where intents > signalled;

create table builds (
  project text not null references projects on delete cascade,
  version integer not null,
  status text not null,
  message text,
  settings bytea not null,
  file_count integer not null,
  total_bytes bigint not null,
  steps text not null default '[]',
  warnings text not null default '[]',
  error text,
  live_version integer,
  superseded_by integer,
  cancel_requested boolean not null default false,
  screenshot text,
  -- The key of the workspace's sandbox whose changes these are.
  workspace text,
  -- The W3C traceparent of the request that made it.
  trace text,
  idempotency_key text,
  request_hash text,
  created_at bigint not null,
  started_at bigint,
  ended_at bigint,
  primary key (project, version)
);
create index builds_by_status on builds (project, status, version);
create index builds_open on builds (project, status, version) where status in ('QUEUED', 'RUNNING');
create unique index builds_by_idempotency_key on builds (project, idempotency_key) where idempotency_key is not null;
create index builds_by_screenshot on builds (screenshot) where screenshot is not null;
create index screenshots_by_age on builds (created_at) where screenshot is not null;

-- Contents are kept apart by tenant, so that one tenant can learn nothing of another's.
create table blobs (
  tenant text not null references tenants,
  hash text not null,
  touched_at bigint not null,
  content bytea not null,
  primary key (tenant, hash)
);

-- A row holds from from_version up to, and not including, until_version. An edit writes only the rows it changes.
create table files (
  project text not null references projects on delete cascade,
  path text ${bytewise} not null,
  name text not null,
  from_version integer not null,
  until_version integer not null,
  hash text not null,
  size bigint not null,
  executable boolean not null,
  primary key (project, path, until_version)
);
-- Each condition holds for every row, and a query picks its index by repeating it. Left to choose, PostgreSQL takes a
-- project that its statistics have not seen for a tiny one, and reads all of it through the smallest index.
create index files_by_from on files (project, from_version) where from_version > 0;
create index files_by_until on files (project, until_version) where size >= 0;
create index files_by_name on files (project, name, until_version) where name <> '';
create index files_by_hash on files (hash);

create table lockfiles (
  project text not null references projects on delete cascade,
  install_key text not null,
  lineage text not null,
  version integer not null,
  hash text not null,
  primary key (project, install_key)
);
create index lockfiles_by_hash on lockfiles (hash);

create table events (
  project text not null references projects on delete cascade,
  id bigint not null,
  version integer,
  type text not null,
  data text not null,
  created_at bigint not null,
  primary key (project, id)
);
create index events_by_version on events (project, version, id);
create index logs_by_age on events (created_at) where type = 'LOG';

-- A row is written before its sandbox is asked for, and removed after the sandbox is gone.
create table sandboxes (
  id text primary key,
  project text not null references projects on delete cascade,
  role text not null default 'PREVIEW',
  template text not null,
  origin text,
  state text not null,
  e2b_id text,
  access bytea,
  epoch bigint not null,
  creates integer not null default 0,
  settled boolean not null default false,
  waiting boolean not null default false,
  capped boolean not null default false,
  crashes integer not null default 0,
  crashed_at bigint not null default 0,
  renewed_at bigint not null default 0,
  -- Its time awake has been reported up to here.
  metered_at bigint not null default 0,
  log_offset bigint not null default 0,
  created_at bigint not null,
  state_since bigint not null
);
create index sandboxes_by_project on sandboxes (project);
create index sandboxes_waiting on sandboxes (state) where waiting;
create index sandboxes_by_state on sandboxes (state, state_since);

create table waits (
  project text not null references projects on delete cascade,
  epoch bigint not null,
  reason text not null,
  at_tenants_limit boolean not null,
  noted_at bigint not null,
  primary key (project, epoch)
);
create index waits_by_time on waits (noted_at);

-- The detail of a step's failure, on its way to the build. It can quote logs, so it stays out of workflow histories.
create table faults (
  project text not null references projects on delete cascade,
  epoch bigint not null,
  code text not null,
  error text not null,
  primary key (project, epoch, code)
);

-- When each of cleanup's sweeps last did all that it tried.
create table sweeps (
  name text primary key,
  succeeded_at bigint not null
);

-- Snapshots with one set of dependencies installed. A row is written before its sandbox is asked for.
create table layers (
  id text primary key,
  tenant text not null references tenants,
  state text not null,
  -- What was asked for, and the same with the lockfile that the install produced.
  request_key text not null,
  result_key text,
  family text not null,
  source bytea not null,
  result text,
  access bytea,
  created_at bigint not null,
  used_at bigint not null
);
create unique index layers_by_request on layers (tenant, request_key) where state != 'RETIRED';
create index layers_by_result on layers (tenant, result_key);
create index layers_by_family on layers (tenant, family);

-- A row is written when a project first needs its workspace.
create table workspaces (
  project text primary key references projects on delete cascade,
  wish text,
  wish_number bigint not null default 0,
  active_at bigint not null,
  -- The last install that failed, with the sandbox that it failed in, so that each command does not try it again.
  failed_install text,
  install_error text,
  -- The key of the sandbox that may hold changes that are in no version.
  unsaved text,
  -- The key of the sandbox whose services are started.
  serving text,
  -- What the services were last brought up to date with, and when.
  tended text,
  tended_version integer not null default 0,
  tended_at bigint not null default 0,
  last_error text
);

create table commands (
  project text not null references projects on delete cascade,
  id integer not null,
  status text not null,
  spec bytea not null,
  sandbox text,
  cancel_requested boolean not null default false,
  output_offset bigint not null default 0,
  outcome text,
  version integer,
  conflicts text not null default '[]',
  warnings text not null default '[]',
  error text,
  idempotency_key text,
  request_hash text,
  created_at bigint not null,
  started_at bigint,
  ended_at bigint,
  primary key (project, id)
);
create index commands_open on commands (project, id) where ended_at is null;
create unique index commands_by_idempotency_key on commands (project, idempotency_key) where idempotency_key is not null;

-- Encrypted, since a command may print the variables that it was given.
create table command_output (
  project text not null references projects on delete cascade,
  command integer not null,
  end_offset bigint not null,
  printed bytea not null,
  primary key (project, command, end_offset)
);

create table attachments (
  project text not null references projects on delete cascade,
  name text ${bytewise} not null,
  media_type text not null,
  size bigint not null,
  hash text not null,
  created_at bigint not null,
  content bytea not null,
  primary key (project, name)
);

-- A deleted artifact keeps its row, so that its id never names another file.
create table artifacts (
  project text not null references projects on delete cascade,
  id integer not null,
  command integer,
  path text not null,
  status text not null,
  size bigint not null,
  -- Tells a file that is offered again from a new one.
  fingerprint text,
  stored_bytes bigint not null,
  created_at bigint not null,
  content bytea,
  primary key (project, id)
);
create index artifacts_by_command on artifacts (project, command, id);
create index artifacts_by_fingerprint on artifacts (project, fingerprint);

create table service_labels (
  label text primary key,
  project text not null references projects on delete cascade,
  name text not null,
  in_preview boolean not null,
  unique (project, name, in_preview)
);

create table webhooks (
  id text primary key,
  tenant text not null references tenants on delete cascade,
  url bytea not null,
  events text not null,
  description text not null,
  enabled boolean not null,
  secrets bytea not null,
  created_at bigint not null
);
create index webhooks_by_tenant on webhooks (tenant);

-- It has no foreign key, or deleting a webhook could fail the transaction of a verdict.
create table deliveries (
  webhook text not null,
  id text ${bytewise} not null,
  event text not null,
  payload text not null,
  status text not null default 'PENDING',
  attempts integer not null default 0,
  response_status integer,
  error text,
  created_at bigint not null,
  attempted_at bigint,
  due_at bigint not null,
  -- When the webhook's workflow needs a signal, if the delivery is still pending then.
  signal_at bigint not null default 0,
  primary key (webhook, id)
);
create index deliveries_due on deliveries (webhook, due_at) where status = 'PENDING';
create index deliveries_unsignalled on deliveries (signal_at) where status = 'PENDING';
create index deliveries_by_age on deliveries (created_at);
