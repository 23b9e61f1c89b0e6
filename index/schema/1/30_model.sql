-- Every call to a model, for the daily cap and `cm status`. It holds no text of the request.
CREATE TABLE model_calls (
  id INTEGER PRIMARY KEY,
  time INTEGER NOT NULL,
  model TEXT NOT NULL,
  input_tokens INTEGER NOT NULL,
  output_tokens INTEGER NOT NULL,
  cost_usd REAL NOT NULL -- 0 unless the back end reports it
);
CREATE INDEX model_calls_by_time ON model_calls (time);

-- Answers, by a hash of the model and the question.
CREATE TABLE model_answers (
  key TEXT PRIMARY KEY,
  answer TEXT NOT NULL -- JSON
);

-- The sources that an answer quotes, so that it is purged with them; '' for one about memories.
CREATE TABLE model_answer_sources (
  source TEXT NOT NULL,
  key TEXT NOT NULL,
  PRIMARY KEY (source, key)
) WITHOUT ROWID;
CREATE TRIGGER model_answer_purged AFTER DELETE ON model_answer_sources BEGIN
  DELETE FROM model_answers WHERE key = old.key;
END;

-- How far a model or an agent has read each source.
CREATE TABLE model_progress (
  source TEXT PRIMARY KEY,
  read_to INTEGER NOT NULL, -- a turn's id
  problem TEXT NOT NULL,    -- why the last try got no further
  failures INTEGER NOT NULL -- unusable replies since the last good one
) WITHOUT ROWID;

-- Memories that a model or an agent gave or confirmed, as opposed to guesses of the rules.
CREATE TABLE model_backed (memory TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TRIGGER model_forgets_source AFTER DELETE ON turns BEGIN
  DELETE FROM model_answer_sources WHERE source = old.source;
  DELETE FROM model_progress WHERE source = old.source;
END;
CREATE TRIGGER model_forgets_memory AFTER DELETE ON memories BEGIN
  DELETE FROM model_answer_sources WHERE source = '';
  DELETE FROM model_backed WHERE memory = old.id;
END;
