-- Format 2: a memory's standing is computed from its sightings and a person's decisions. After these scripts,
-- index/format_1.cpp turns what format 1 stored into those.

ALTER TABLE evidence ADD COLUMN grade TEXT NOT NULL DEFAULT 'guess';
ALTER TABLE evidence ADD COLUMN confidence REAL NOT NULL DEFAULT 0;
ALTER TABLE evidence ADD COLUMN doubt TEXT NOT NULL DEFAULT '';
ALTER TABLE evidence ADD COLUMN supersedes TEXT NOT NULL DEFAULT '[]'; -- JSON
ALTER TABLE evidence ADD COLUMN contradicts TEXT NOT NULL DEFAULT '';

-- `reason` is for people. Code reads `reason_code`.
ALTER TABLE memories ADD COLUMN reason_code TEXT NOT NULL DEFAULT 'unsure';
ALTER TABLE memories ADD COLUMN instruction TEXT NOT NULL DEFAULT 'null'; -- JSON: the line that it repeats or contradicts
ALTER TABLE memories ADD COLUMN added INTEGER NOT NULL DEFAULT 0;
ALTER TABLE memories RENAME COLUMN superseded_by TO other;
CREATE INDEX memories_by_wording ON memories (project, value COLLATE NOCASE);
CREATE INDEX memories_by_keeper ON memories (other) WHERE reason_code = 'repeats';

CREATE TABLE decisions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  memory TEXT NOT NULL,
  deed TEXT NOT NULL,
  time INTEGER NOT NULL,
  detail TEXT NOT NULL,
  beside TEXT NOT NULL -- JSON
);
CREATE INDEX decisions_by_memory ON decisions (memory);

-- What the repository no longer has of that which a memory rests on.
CREATE TABLE absences (
  memory TEXT NOT NULL,
  reason_code TEXT NOT NULL,
  name TEXT NOT NULL,
  time INTEGER NOT NULL,
  PRIMARY KEY (memory, reason_code)
) WITHOUT ROWID;

DROP TRIGGER model_forgets_memory;
CREATE TRIGGER memory_removed AFTER DELETE ON memories BEGIN
  DELETE FROM decisions WHERE memory = old.id;
  DELETE FROM absences WHERE memory = old.id;
END;
