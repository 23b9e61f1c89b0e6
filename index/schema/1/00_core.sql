-- Format 1 of the store. docs/store.md explains it. Times are milliseconds since 1970, UTC.

CREATE TABLE projects (
  id INTEGER PRIMARY KEY,
  root TEXT NOT NULL,
  remote TEXT NOT NULL
);

-- Every working tree seen, so that it still finds its project once it is deleted.
CREATE TABLE checkouts (
  root TEXT PRIMARY KEY,
  project INTEGER NOT NULL,
  is_repository INTEGER NOT NULL,
  enrolled INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

CREATE TABLE sources (
  id TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  project INTEGER NOT NULL,
  file TEXT NOT NULL,
  parent TEXT NOT NULL,
  cwd TEXT NOT NULL,
  branch TEXT NOT NULL,
  title TEXT NOT NULL,
  started INTEGER NOT NULL,
  ended INTEGER NOT NULL,
  size INTEGER NOT NULL,
  modified_ns INTEGER NOT NULL,
  cursor TEXT NOT NULL,
  skipped_lines INTEGER NOT NULL,
  error TEXT NOT NULL,
  hidden INTEGER NOT NULL,
  extractor INTEGER NOT NULL,
  dreamt_to INTEGER NOT NULL
);
CREATE INDEX sources_by_project ON sources (project);
CREATE INDEX sources_by_parent ON sources (parent) WHERE parent != '';

CREATE TABLE turns (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  source TEXT NOT NULL,
  fingerprint INTEGER NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  origin TEXT NOT NULL,
  outcome TEXT NOT NULL,
  line INTEGER NOT NULL,
  time INTEGER NOT NULL,
  text TEXT NOT NULL,
  detail TEXT NOT NULL
);
CREATE INDEX turns_by_source ON turns (source);

CREATE TABLE entries (
  id TEXT PRIMARY KEY, -- the source's
  body TEXT NOT NULL   -- JSON, as `cm entry` prints it
);

-- Which entries cover which canonical concept, and in which section ('' for the whole). Derived from entries.body.
CREATE TABLE mentions (
  concept TEXT NOT NULL,
  source TEXT NOT NULL,
  section TEXT NOT NULL,
  PRIMARY KEY (source, concept, section)
) WITHOUT ROWID;
CREATE INDEX mentions_by_concept ON mentions (concept);

CREATE TRIGGER entry_added AFTER INSERT ON entries BEGIN
  INSERT INTO mentions
    SELECT value, new.id, '' FROM json_each(new.body, '$.concepts_covered')
    UNION
    SELECT c.value, new.id, s.value ->> 'id' FROM json_each(new.body, '$.sections') s, json_each(s.value, '$.concepts') c;
END;
CREATE TRIGGER entry_removed AFTER DELETE ON entries BEGIN
  DELETE FROM mentions WHERE source = old.id;
END;

CREATE TABLE memories (
  id TEXT PRIMARY KEY,
  project INTEGER NOT NULL,
  scope TEXT NOT NULL,
  category TEXT NOT NULL,
  key TEXT NOT NULL,
  value TEXT NOT NULL,
  confidence REAL NOT NULL,
  importance INTEGER NOT NULL,
  status TEXT NOT NULL,
  reason TEXT NOT NULL,
  superseded_by TEXT NOT NULL,
  held INTEGER NOT NULL,
  reviewed INTEGER NOT NULL,
  pinned INTEGER NOT NULL,
  heading TEXT NOT NULL,
  verbatim TEXT NOT NULL,
  paths TEXT NOT NULL,
  stated INTEGER NOT NULL,
  decided INTEGER NOT NULL
);
CREATE INDEX memories_by_project ON memories (project, status);

CREATE TABLE evidence (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  memory TEXT NOT NULL,
  source TEXT NOT NULL,
  origin TEXT NOT NULL,
  file TEXT NOT NULL,
  line INTEGER NOT NULL,
  quote TEXT NOT NULL,
  time INTEGER NOT NULL,
  turn INTEGER NOT NULL
);
CREATE INDEX evidence_by_memory ON evidence (memory);
CREATE INDEX evidence_by_source ON evidence (source);

-- What the gate called a duplicate, kept so that a person can overrule it.
CREATE TABLE blocked (
  id TEXT PRIMARY KEY,
  project INTEGER NOT NULL,
  source TEXT NOT NULL,
  candidate TEXT NOT NULL, -- JSON
  matches TEXT NOT NULL,   -- JSON, closest first
  time INTEGER NOT NULL
);

CREATE TABLE ideas (
  id TEXT PRIMARY KEY,
  project INTEGER NOT NULL,
  title TEXT NOT NULL,
  angle TEXT NOT NULL,
  status TEXT NOT NULL,
  added INTEGER NOT NULL
);

-- The block in each target file as we last saw it, to tell what has changed it since.
CREATE TABLE blocks (
  file TEXT PRIMARY KEY,
  checkout TEXT NOT NULL,
  state TEXT NOT NULL -- JSON
) WITHOUT ROWID;

CREATE TABLE runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  time INTEGER NOT NULL,
  command TEXT NOT NULL,
  undoes INTEGER NOT NULL DEFAULT 0,
  undone_by INTEGER NOT NULL DEFAULT 0
);

-- Rows as JSON objects, NULL where the row did not exist.
CREATE TABLE row_changes (
  id INTEGER PRIMARY KEY,
  run INTEGER NOT NULL,
  table_name TEXT NOT NULL,
  row_id NOT NULL,
  before TEXT,
  after TEXT
);
CREATE INDEX row_changes_by_run ON row_changes (run);
CREATE INDEX row_changes_by_row ON row_changes (row_id);

-- Whole files, NULL where the file did not exist.
CREATE TABLE file_changes (
  id INTEGER PRIMARY KEY,
  run INTEGER NOT NULL,
  file TEXT NOT NULL,
  before TEXT,
  after TEXT
);
CREATE INDEX file_changes_by_run ON file_changes (run);

-- Small facts that need no table of their own.
CREATE TABLE state (
  name TEXT PRIMARY KEY,
  value TEXT NOT NULL
) WITHOUT ROWID;
