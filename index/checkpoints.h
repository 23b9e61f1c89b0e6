#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/database.h"

namespace cm::index {

// Where a conversation stood.
struct Checkpoint {
  RowId project = 0;
  std::string name;  // the source's id, unless a person named it
  std::string source;
  std::string branch;
  Time time = 0;
  std::string goal;
  std::string note;  // given with the name
  Strings decisions;
  Strings files;
  Strings unfinished;

  bool is_named() const { return name != source; }
};

Json to_json(const Checkpoint& checkpoint);

// Replaces one of the same name, and drops unnamed ones that are a month older.
void save_checkpoint(Database& db, const Checkpoint& checkpoint);
std::optional<Checkpoint> find_checkpoint(Database& db, RowId project, std::string_view name);
std::optional<Checkpoint> latest_checkpoint(Database& db, RowId project, std::string_view branch);
// Newest first; of every project if none is given.
std::vector<Checkpoint> list_checkpoints(Database& db, std::optional<RowId> project);
void remove_checkpoint(Database& db, const Checkpoint& checkpoint);

// Keyed notes that agents share while they work. They expire, and nothing dreams, searches or publishes them.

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

}  // namespace cm::index
