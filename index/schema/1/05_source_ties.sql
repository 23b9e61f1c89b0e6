-- Sources that share a tie are forks, copies or subagents of one conversation. Hiding one hides them all.
-- A tie is a session's id or a hash, never text.
CREATE TABLE source_ties (
  source TEXT NOT NULL,
  tie TEXT NOT NULL,
  PRIMARY KEY (source, tie)
) WITHOUT ROWID;
CREATE INDEX source_ties_by_tie ON source_ties (tie);
