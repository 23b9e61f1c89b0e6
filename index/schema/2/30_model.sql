-- An answer is stored as soon as it arrives, so none is cached.
DROP TRIGGER model_forgets_source;
DROP TABLE model_answer_sources;
DROP TABLE model_answers;

CREATE TRIGGER model_forgets_source AFTER DELETE ON turns BEGIN
  DELETE FROM model_progress WHERE source = old.source;
END;
