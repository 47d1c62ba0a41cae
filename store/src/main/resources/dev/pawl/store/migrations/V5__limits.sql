-- The version whose row holds this one's settings. It is null where the row holds its own.
alter table builds add column settings_version integer;

alter table tenants add column max_stored_bytes bigint;
alter table tenants add column max_waiting_builds integer;

-- Every event ages out, apart from the few that tell a build's status.
drop index logs_by_age;
create index events_by_age on events (created_at) where type <> 'BUILD';
