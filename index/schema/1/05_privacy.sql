-- Sources that share a tie are forks, copies or subagents of one conversation. Hiding one hides them all.
-- A tie is a session's id or a hash, never text.
CREATE TABLE source_ties (
  source TEXT NOT NULL,
  tie TEXT NOT NULL,
  PRIMARY KEY (source, tie)
) WITHOUT ROWID;
CREATE INDEX source_ties_by_tie ON source_ties (tie);

-- Files that still show a purged memory. The change that takes it out is not logged, or the log would keep its words.
CREATE TABLE files_with_purged_text (file TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TRIGGER purged_text_is_not_logged BEFORE INSERT ON file_changes WHEN new.file IN files_with_purged_text BEGIN
  DELETE FROM files_with_purged_text WHERE file = new.file;
  SELECT RAISE(IGNORE);
END;
