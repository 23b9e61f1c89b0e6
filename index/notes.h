#pragma once

#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/database.h"

namespace cm::index {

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

struct Period {
  Time since = 0;
  Time until = std::numeric_limits<Time>::max();
};

// A mean over views, of which not all need have a value.
struct Mean {
  double sum = 0;
  double weight = 0;

  void add(std::optional<double> value, std::int64_t views);
  std::optional<double> value() const { return weight > 0 ? std::optional(sum / weight) : std::nullopt; }
};

struct PageViews {
  std::string page;
  Time day = 0;  // 0 for a total without a date, which counts in every period
  std::int64_t views = 0;
  Mean scroll;  // from 0 to 1
  Mean dwell;   // in seconds

  void add(const PageViews& other);
};

// Replaces what was stored for that page and day, so that importing a file twice counts it once.
void save_page_views(Database& db, const PageViews& row);
std::vector<PageViews> list_page_views(Database& db, const Period& period);

}  // namespace cm::index
