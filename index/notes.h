#pragma once

#include <string_view>
#include <vector>

#include "index/database.h"

namespace cm {

struct NoteFolder {
  Path path;
  RowId project = 0;
};

void save_note_folder(Database& db, const NoteFolder& folder);
// Returns false if it was not enrolled.
bool remove_note_folder(Database& db, const Path& path);
// In order of path.
std::vector<NoteFolder> list_note_folders(Database& db);

std::vector<Source> list_note_sources(Database& db);
// The ids of those that have no entry.
Strings notes_without_entry(Database& db);
// Removes the source with its text and entry.
void remove_note_source(Database& db, std::string_view id);

}  // namespace cm
