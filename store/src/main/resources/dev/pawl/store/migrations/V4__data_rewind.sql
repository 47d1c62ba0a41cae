-- The number of a save that the preview is to go back to.
alter table projects add column data_rewind integer;
