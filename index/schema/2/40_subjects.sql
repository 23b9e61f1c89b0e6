-- What a person typed is a small part of the turns, and all that subjects are drawn from.
CREATE INDEX turns_typed_by_source ON turns (source) WHERE kind IN ('prompt', 'refusal', 'answer');

-- Projects whose entries have changed since their subjects were weighed against each other.
CREATE TABLE unweighed_projects (project INTEGER PRIMARY KEY);

CREATE TRIGGER subjects_entry_added AFTER INSERT ON entries BEGIN
  INSERT INTO unweighed_projects
    SELECT project FROM sources WHERE id = new.id AND kind != 'note' AND project NOT IN unweighed_projects;
END;
CREATE TRIGGER subjects_entry_removed AFTER DELETE ON entries BEGIN
  INSERT INTO unweighed_projects
    SELECT project FROM sources WHERE id = old.id AND kind != 'note' AND project NOT IN unweighed_projects;
END;
CREATE TRIGGER subjects_alias_added AFTER INSERT ON aliases WHEN new.id != new.concept BEGIN
  INSERT INTO unweighed_projects SELECT id FROM projects WHERE id NOT IN unweighed_projects;
END;
CREATE TRIGGER subjects_alias_removed AFTER DELETE ON aliases WHEN old.id != old.concept BEGIN
  INSERT INTO unweighed_projects SELECT id FROM projects WHERE id NOT IN unweighed_projects;
END;
