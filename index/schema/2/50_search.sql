-- A term may end in signs, as "c++" does, and matches are read with MATCH. The next search fills the index again.
DELETE FROM search_sources;
DROP TABLE turn_postings;
DROP TABLE entry_postings;
DROP TABLE turn_text;
DROP TABLE entry_text;
CREATE VIRTUAL TABLE turn_text USING fts5 (terms, content = '', columnsize = 0, tokenize = "ascii tokenchars '+#'");
CREATE VIRTUAL TABLE entry_text USING fts5 (terms, columnsize = 0, tokenize = "ascii tokenchars '+#'");

-- A backfill then writes a few large segments, and seldom merges them.
INSERT INTO turn_text (turn_text, rank) VALUES ('hashsize', 16000000), ('automerge', 8);

DROP INDEX searched_sources;
CREATE INDEX searched_sources ON sources (project, id, kind, parent, started, ended, hidden) WHERE NOT hidden;

-- For `cm search --file`, which reads all of it. With the id first, it only ever grows at its end.
CREATE INDEX written_files ON turns (id, text, source, outcome, kind) WHERE kind = 'write';
