-- What the store adds to the word lists. Each row makes `id` a spelling of `concept`; a learnt concept is a spelling
-- of itself. A row whose `id` is another concept's name merges that concept into this one.
CREATE TABLE aliases (
  id TEXT PRIMARY KEY,
  concept TEXT NOT NULL
);
