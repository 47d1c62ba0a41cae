-- How a sandbox's data stands to the store's. See SandboxRecord.Data. No sandbox so far has been saved.
alter table sandboxes add column data text not null default 'UNSAVED';
alter table sandboxes add column data_epoch bigint not null default 0;

-- The saves of a preview's data, and of what a workspace holds beside its version.
create table data_saves (
    project text not null references projects on delete cascade,
    role text not null,
    number integer not null,
    token text not null,
    version integer not null,
    file_count integer not null,
    left_out integer not null,
    kept_for text not null default 'ROUTINE',
    saved_at bigint not null,
    primary key (project, role, number)
);

-- A row holds from from_save up to, and not including, until_save. A save writes only the rows that it changes.
create table data_files (
    project text not null references projects on delete cascade,
    role text not null,
    path text ${bytewise} not null,
    from_save integer not null,
    until_save integer not null,
    file text not null,
    primary key (project, role, path, from_save)
);
create index data_files_by_until on data_files (project, role, until_save);

-- Encrypted. A chunk belongs to one path, so the rows of that path tell when it can go.
create table data_chunks (
    project text not null references projects on delete cascade,
    role text not null,
    path text not null,
    hash text not null,
    -- The save that it was sent for.
    save integer not null,
    content bytea not null,
    primary key (project, role, path, hash)
);
create index data_chunks_by_save on data_chunks (project, role, save, path, hash);
