-- The versions whose env a workspace's install was given. Its files may hold those values long after env has changed.
create table workspace_installs (
  project text not null references projects on delete cascade,
  version integer not null,
  primary key (project, version)
);
