// What agents wrote down for themselves: .claude/decisions.log, auto memory and subagents' memory folders.
// These are read and never written. Every turn has the origin `agent`.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "agents/transcript.h"
#include "index/projects.h"

namespace cm::read {

// Those that exist, as unread sources.
std::vector<index::Source> find_agent_files(const Places& places, const index::Location& location);

// One turn for each line of a decisions log, and for each bullet or paragraph of a memory file.
std::unique_ptr<agents::Reading> open_agent_file(const index::Source& source, const index::Project& project);

// Agents copy what they are shown into their notes. Drops the turns that repeat a line of cm's own.
void drop_echoes(index::Database& db, index::RowId project, std::vector<index::Turn>& turns);

}  // namespace cm::read
