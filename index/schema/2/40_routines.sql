-- Requests that a model saw the person make again and again. Those of the rules are worked out when asked for.
CREATE TABLE routines (
  id TEXT PRIMARY KEY,
  project INTEGER NOT NULL,
  name TEXT NOT NULL,
  text TEXT NOT NULL
);

CREATE TABLE routine_evidence (
  routine TEXT NOT NULL,
  turn INTEGER NOT NULL,
  quote TEXT NOT NULL,
  PRIMARY KEY (routine, turn)
) WITHOUT ROWID;
CREATE INDEX routine_evidence_by_turn ON routine_evidence (turn);

-- Its wording may come from any of its turns, so purging one removes the routine. The others are read again.
CREATE TRIGGER routine_evidence_purged AFTER DELETE ON turns
WHEN EXISTS (SELECT 1 FROM routine_evidence WHERE turn = old.id) BEGIN
  DELETE FROM routines WHERE id IN (SELECT routine FROM routine_evidence WHERE turn = old.id);
END;
CREATE TRIGGER routine_removed AFTER DELETE ON routines BEGIN
  DELETE FROM model_progress
    WHERE source IN (SELECT source FROM routine_evidence JOIN turns ON turns.id = turn WHERE routine = old.id);
  DELETE FROM routine_evidence WHERE routine = old.id;
END;

-- A routine that a person dismissed or saved. It is known by its turns, which outlast a name or an id.
CREATE TABLE closed_routines (
  id TEXT PRIMARY KEY,
  project INTEGER NOT NULL,
  fingerprints TEXT NOT NULL -- JSON
);

-- Routines take the place of the skills that format 1 mined. What a person accepted is a file, and stays.
CREATE TEMP TABLE mined_skills AS SELECT idea FROM mined_ideas WHERE steps != '[]';
DELETE FROM ideas WHERE id IN mined_skills;
DELETE FROM idea_evidence WHERE idea IN mined_skills;
DELETE FROM row_changes WHERE table_name = 'ideas' AND row_id IN mined_skills;
DELETE FROM mined_ideas WHERE idea IN mined_skills;
DROP TABLE mined_skills;
ALTER TABLE mined_ideas DROP COLUMN steps;
