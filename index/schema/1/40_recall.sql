-- Full-text search. index/search_index.cpp fills these tables from `turns` and `entries`, and can at any time.

CREATE TABLE search_sources (
  number INTEGER PRIMARY KEY,
  source TEXT NOT NULL UNIQUE,
  turns INTEGER NOT NULL,
  words INTEGER NOT NULL,
  last_turn INTEGER NOT NULL
);
CREATE INDEX search_sources_by_last_turn ON search_sources (last_turn);
-- Every search reads this much of every source.
CREATE INDEX searched_sources ON sources (project, id, kind, started, ended, hidden) WHERE NOT hidden;

-- Terms arrive analysed and set apart by spaces. The text itself is not stored again.
CREATE VIRTUAL TABLE turn_text USING fts5 (terms, content = '', columnsize = 0, tokenize = 'ascii');
CREATE VIRTUAL TABLE turn_postings USING fts5vocab (turn_text, instance);

-- Entries are rewritten often, so theirs keeps its terms and can drop a row. The rowid is search_sources.number.
CREATE VIRTUAL TABLE entry_text USING fts5 (terms, columnsize = 0, tokenize = 'ascii');
CREATE VIRTUAL TABLE entry_postings USING fts5vocab (entry_text, instance);
CREATE TABLE unindexed_entries (id TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TRIGGER search_entry_added AFTER INSERT ON entries BEGIN
  INSERT INTO unindexed_entries SELECT new.id WHERE new.id NOT IN unindexed_entries;
END;
CREATE TRIGGER search_entry_removed AFTER DELETE ON entries BEGIN
  INSERT INTO unindexed_entries SELECT old.id WHERE old.id NOT IN unindexed_entries;
END;

-- The terms that many of a project's prompts have.
CREATE TABLE habits (
  project INTEGER NOT NULL,
  term TEXT NOT NULL,
  share REAL NOT NULL,
  PRIMARY KEY (project, term)
) WITHOUT ROWID;

-- Deleting from FTS5 leaves the words in its old segments. So a purge empties the index, which is then built again.
CREATE TRIGGER search_turn_purged AFTER DELETE ON turns BEGIN
  DELETE FROM search_sources;
END;
CREATE TRIGGER search_emptied AFTER DELETE ON search_sources WHEN NOT EXISTS (SELECT 1 FROM search_sources) BEGIN
  INSERT INTO turn_text (turn_text) VALUES ('delete-all');
  DELETE FROM habits;
  DELETE FROM entry_text;
  INSERT INTO entry_text (entry_text) VALUES ('rebuild');
  INSERT INTO unindexed_entries SELECT id FROM entries WHERE id NOT IN unindexed_entries;
END;

-- Holds all that a hook reads of each memory.
CREATE INDEX memory_lines ON memories (project, status, scope, stated, paths, key, value) WHERE status = 'active';
CREATE INDEX global_memories ON memories (status) WHERE scope = 'global';

-- How often a source or a memory was found, and how often it was then read.
CREATE TABLE usage (
  id TEXT NOT NULL,
  day INTEGER NOT NULL,
  hits INTEGER NOT NULL,
  pulls INTEGER NOT NULL,
  last INTEGER NOT NULL,
  PRIMARY KEY (id, day)
) WITHOUT ROWID;

CREATE TABLE checkpoints (
  project INTEGER NOT NULL,
  name TEXT NOT NULL, -- the source's id, unless a person named it
  source TEXT NOT NULL,
  branch TEXT NOT NULL,
  time INTEGER NOT NULL,
  body TEXT NOT NULL, -- JSON
  PRIMARY KEY (project, name)
);
CREATE TRIGGER checkpoint_hidden AFTER INSERT ON sources WHEN new.hidden BEGIN
  DELETE FROM checkpoints WHERE source = new.id;
END;

-- Commands that hooks deny. A guard made from a memory has no rule of its own, and holds while that memory is active.
CREATE TABLE guards (
  project INTEGER NOT NULL, -- 0 for every project
  command TEXT NOT NULL,
  rule TEXT NOT NULL,
  memory TEXT NOT NULL,
  PRIMARY KEY (project, command)
) WITHOUT ROWID;

CREATE TABLE working_notes (
  project INTEGER NOT NULL,
  namespace TEXT NOT NULL,
  key TEXT NOT NULL,
  value TEXT NOT NULL,
  expires INTEGER NOT NULL,
  PRIMARY KEY (project, namespace, key)
);
