// The memories that recall may show in a project: its own, and the global ones of every project.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/database.h"

namespace cm::index {

// Active and pending; of every project if none is given. Has only the id, project, key, value, status and time stated.
std::vector<Memory> searchable_memories(Database& db, std::optional<RowId> project);

// As little of a memory as a hook needs to choose among thousands.
struct MemoryLine {
  RowId row = 0;
  std::string key;
  std::string value;
  bool has_paths = false;
};

inline constexpr Time session_memory_life = one_day;

// The active ones, without those of the session scope that were stated before `sessions_since`.
std::vector<MemoryLine> active_memory_lines(Database& db, RowId project, Time sessions_since);
Memory memory_of(Database& db, const MemoryLine& line);

// A search term that the project's prompts keep using.
struct Habit {
  std::string term;
  double share = 0;  // of the prompts that have it; less while there are few
};
std::vector<Habit> habits_of(Database& db, RowId project);

// The files that hold the project's block and the global one: those of this checkout, or if it has none, of another.
std::vector<Path> block_files(Database& db, RowId project, const Path& checkout);

// The words that a project's prompts keep using, such as its own name. Hooks take them for no sign of a subject.

// From the project's latest conversations. habits_of() in recall_memories.h reads them.
void learn_habits(Database& db, RowId project);

}  // namespace cm::index
