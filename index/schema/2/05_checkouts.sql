-- What tells a repository from another at the same path, and finds it again at another path: see index/identity.cpp.
ALTER TABLE checkouts ADD COLUMN birth TEXT NOT NULL DEFAULT ''; -- shared by a repository's working trees; '' if unknown
ALTER TABLE checkouts ADD COLUMN remote TEXT NOT NULL DEFAULT ''; -- as last seen
ALTER TABLE checkouts ADD COLUMN is_linked INTEGER NOT NULL DEFAULT 0;
UPDATE checkouts SET remote = coalesce((SELECT remote FROM projects WHERE id = project), '');

-- Paths that a project has left, for the conversations that were held there.
CREATE TABLE former_checkouts (
  root TEXT NOT NULL,
  project INTEGER NOT NULL,
  birth TEXT NOT NULL,
  until INTEGER NOT NULL
);
