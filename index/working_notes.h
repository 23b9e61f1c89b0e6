// Keyed notes that agents share while they work. They expire, and nothing dreams, searches or publishes them.
#pragma once

#include <string>
#include <vector>

#include "index/database.h"

namespace cm {

struct WorkingNote {
  std::string space;
  std::string key;
  std::string value;
  Time expires = 0;
};

// An empty value removes the note. Also drops every note that has expired.
void save_working_note(Database& db, RowId project, const WorkingNote& note);
// Those that have not expired, in order of key.
std::vector<WorkingNote> working_notes(Database& db, RowId project, std::string_view space);

}  // namespace cm
