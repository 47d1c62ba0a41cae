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

-- Tells the sandboxes of a restored database from those of its original, which may still run. Each restore makes a new one.
alter table deployment add column copy_id text not null default '';

-- When contents that are stored as they are may first be encrypted.
alter table deployment add column seals_from bigint;
