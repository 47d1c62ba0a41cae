-- What a restore must not bring back. Each row is written with its act, and then copied to Temporal.
create table withdrawals (
  id text primary key,
  kind text not null,
  subject text not null,
  made_at bigint not null,
  copied boolean not null default false
);
create index withdrawals_by_subject on withdrawals (subject);
create index withdrawals_by_age on withdrawals (made_at);
create index withdrawals_uncopied on withdrawals (made_at) where not copied;

alter table deployment add column namespace_name text not null default '';

-- Made when this database first asks for a restore code, so that the code fits no other.
alter table deployment add column challenge text not null default '';

-- Finds a version's secret files without reading all of its rows.
create index files_hidden on files (project, until_version) where substr(name, 1, 1) = '.';
