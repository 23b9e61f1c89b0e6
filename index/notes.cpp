#include "index/notes.h"

#include "index/sources.h"

namespace cm {

void save_note_folder(Database& db, const NoteFolder& folder) {
  db.execute("INSERT OR REPLACE INTO note_folders VALUES (?, ?)", folder.path, folder.project);
}

bool remove_note_folder(Database& db, const Path& path) {
  return db.execute("DELETE FROM note_folders WHERE path = ?", path) > 0;
}

std::vector<NoteFolder> list_note_folders(Database& db) {
  return db.query("SELECT * FROM note_folders ORDER BY path").all([](Rows& row) {
    return NoteFolder{row.text(), row.integer()};
  });
}

std::vector<Source> list_note_sources(Database& db) {
  std::vector<Source> sources;
  for (const auto& id : db.query("SELECT id FROM sources WHERE id GLOB 'note:*' ORDER BY id").texts()) {
    sources.push_back(*find_source(db, id));
  }
  return sources;
}

Strings notes_without_entry(Database& db) {
  return db.query("SELECT id FROM sources WHERE id GLOB 'note:*' AND id NOT IN (SELECT id FROM entries)").texts();
}

void remove_note_source(Database& db, std::string_view id) {
  // What only this note taught the vocabulary goes with it. A learnt concept is an alias of itself.
  db.execute(R"(DELETE FROM aliases WHERE concept IN (
                  SELECT concept FROM mentions JOIN aliases USING (concept) WHERE source = ?1 AND id = concept
                  EXCEPT SELECT concept FROM mentions WHERE source != ?1))",
             id);
  purge_source_text(db, id);
  db.execute("DELETE FROM sources WHERE id = ?", id);
}

}  // namespace cm
