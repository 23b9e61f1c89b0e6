-- A guard becomes one kind of check. Rows from an archive of format 1 lack the new columns, and get the defaults.
ALTER TABLE guards RENAME TO old_guards;
CREATE TABLE guards (
  id TEXT PRIMARY KEY NOT NULL ON CONFLICT REPLACE DEFAULT (lower(hex(randomblob(5)))),
  project INTEGER NOT NULL, -- 0 for every project
  kind TEXT NOT NULL ON CONFLICT REPLACE DEFAULT 'deny_command',
  command TEXT NOT NULL,
  paths TEXT NOT NULL ON CONFLICT REPLACE DEFAULT '', -- a glob a line
  text TEXT NOT NULL ON CONFLICT REPLACE DEFAULT '',
  rule TEXT NOT NULL,
  memory TEXT NOT NULL, -- if set, there is no rule of its own, and the check holds while that memory is active
  added INTEGER NOT NULL ON CONFLICT REPLACE DEFAULT 0,
  file TEXT NOT NULL ON CONFLICT REPLACE DEFAULT '' -- if set, the check holds while the rule is a line of it
);
CREATE UNIQUE INDEX guards_by_deed ON guards (project, kind, command, paths, text, iif(kind = 'remind', memory || rule, ''));
INSERT INTO guards (project, command, rule, memory) SELECT * FROM old_guards;
DROP TABLE old_guards;
