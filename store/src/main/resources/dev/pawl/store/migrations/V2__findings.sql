-- What a build's check found beside its verdict, and its type errors and undefined names. Both are JSON.
alter table builds add column findings text;
alter table builds add column diagnostics text;

-- How long the next restart of the server is watched with no visitors, to see whether it dies by itself.
alter table sandboxes add column probation_ms bigint not null default 0;

-- Errors from visitors' browsers. Those of one version with the same message and place are one row.
create table visitor_errors (
  project text not null references projects on delete cascade,
  version integer not null,
  fingerprint text not null,
  message text not null,
  file text,
  line integer,
  path text not null,
  times bigint not null,
  first_at bigint not null,
  last_at bigint not null,
  primary key (project, version, fingerprint)
);
