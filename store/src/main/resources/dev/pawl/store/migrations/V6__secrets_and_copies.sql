-- The encrypted contents of files such as .env. They are not in blobs, where an older release would take them as they are.
create table sealed_blobs (
  tenant text not null references tenants,
  hash text not null,
  touched_at bigint not null,
  content bytea not null,
  primary key (tenant, hash)
);

-- Where the database was when a worker last started. A database that is elsewhere is a copy.
alter table deployment add column place text not null default '';

-- The ids that this database had before each restore. Their sandboxes may belong to an original that still runs.
create table former_deployments (
  id text primary key,
  left_at bigint not null
);
