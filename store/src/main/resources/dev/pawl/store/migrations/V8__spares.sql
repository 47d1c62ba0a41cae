-- A row is written before its sandbox is asked for. A sandbox that no row and no record names is a stray.
create table spares (
  id text primary key,
  tenant text not null references tenants,
  state text not null,
  blueprint_key text not null,
  blueprint bytea not null,
  footprint text not null,
  result bytea,
  template_build text not null default '',
  access bytea,
  created_at bigint not null,
  state_since bigint not null
);
create index spares_by_tenant on spares (tenant, state);
create index spares_by_state on spares (state);

alter table sandboxes add column spare text;
create unique index sandboxes_by_spare on sandboxes (spare);

-- Cleanup finds their snapshots by name. The table stays, since the last release reads it during a rolling upgrade.
delete from layers;
