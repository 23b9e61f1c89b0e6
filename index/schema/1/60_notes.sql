-- The folders that `cm notes add` enrolled. Their notes are rows of `sources`.
CREATE TABLE note_folders (
  path TEXT PRIMARY KEY,
  project INTEGER NOT NULL
) WITHOUT ROWID;

-- Imported readership, by page and day. Pages are matched to notes when asked, so either may come first.
CREATE TABLE page_views (
  page TEXT NOT NULL,
  day INTEGER NOT NULL, -- its midnight; 0 for a total without a date
  views INTEGER NOT NULL,
  scroll REAL,          -- the mean, from 0 to 1
  dwell REAL,           -- the mean, in seconds
  PRIMARY KEY (page, day)
) WITHOUT ROWID;

-- The chunks of drafts that are not yet committed.
CREATE TABLE draft_chunks (
  project INTEGER NOT NULL,
  slug TEXT NOT NULL,
  number INTEGER NOT NULL,
  text TEXT NOT NULL
);

-- What mining knows of an idea beyond its title. A row outlives an undone idea, so that it is not mined again.
CREATE TABLE mined_ideas (
  idea TEXT PRIMARY KEY,
  score REAL NOT NULL,
  steps TEXT NOT NULL -- JSON: the commands of a skill; none for an article
) WITHOUT ROWID;

CREATE TABLE idea_evidence (
  idea TEXT NOT NULL,
  source TEXT NOT NULL,
  origin TEXT NOT NULL,
  file TEXT NOT NULL,
  line INTEGER NOT NULL,
  quote TEXT NOT NULL,
  time INTEGER NOT NULL,
  turn INTEGER NOT NULL
);
CREATE INDEX idea_evidence_by_idea ON idea_evidence (idea);
CREATE INDEX idea_evidence_by_turn ON idea_evidence (turn);

-- An idea's wording comes from its evidence, so purging any of it removes the idea. What remains is mined again.
CREATE TRIGGER idea_evidence_purged AFTER DELETE ON turns
WHEN EXISTS (SELECT 1 FROM idea_evidence WHERE turn = old.id) BEGIN
  DELETE FROM ideas WHERE id IN (SELECT idea FROM idea_evidence WHERE turn = old.id);
  DELETE FROM mined_ideas WHERE idea IN (SELECT idea FROM idea_evidence WHERE turn = old.id);
  DELETE FROM row_changes WHERE row_id IN (SELECT idea FROM idea_evidence WHERE turn = old.id);
  DELETE FROM idea_evidence WHERE idea IN (SELECT idea FROM idea_evidence WHERE turn = old.id);
END;
