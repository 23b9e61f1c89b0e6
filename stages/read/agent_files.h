// What agents wrote down for themselves: .claude/decisions.log, auto memory and subagents' memory folders.
// These are read and never written. Every turn has the origin `agent`.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "index/projects.h"
#include "stages/read/reading.h"

namespace cm {

inline constexpr std::string_view decisions_kind = "decisions";
inline constexpr std::string_view memory_kind = "memory";

// Those that exist, as unread sources.
std::vector<Source> find_agent_files(const Places& places, const Location& location);

// One turn for each line of a decisions log, and for each bullet or paragraph of a memory file.
std::unique_ptr<Reading> open_agent_file(const Source& source, const Project& project);

// Agents copy what they are shown into their notes. Drops the turns that repeat a line of cm's own.
void drop_echoes(Database& db, RowId project, std::vector<Turn>& turns);

}  // namespace cm
