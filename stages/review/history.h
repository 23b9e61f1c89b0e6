// What runs did to memories, in words.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/projects.h"
#include "index/runs.h"

namespace cm::review {

struct MemoryEvent {
  index::RunRecord run;
  index::Memory memory;  // its id, project, key, value, status and reason as the run left them
  std::string what;  // "learnt", "pooled", "activated", "confirmed", "reworded", "moved to global" or the new status
  bool was_active = false;

  // It neither was nor is published, and nobody decided on it: one of hundreds, which no summary counts.
  bool is_of_the_pool() const {
    return !was_active && !memory.is_active() && memory.status() != index::Status::forgotten;
  }
};

// One for each memory that the run changed in a way that a person would notice.
std::vector<MemoryEvent> events_of_run(index::Database& db, const index::RunRecord& run);
// Oldest first.
std::vector<MemoryEvent> events_of_memory(index::Database& db, std::string_view id);

// One line: what, the id, the value and the reason.
std::string describe(const MemoryEvent& event);
// How many of the memories that a run saw the agent already loads.
std::int64_t newly_blocked_by(index::Database& db, index::RowId run);
// "2 learnt, 1 superseded"; empty for no events.
std::string tally(const std::vector<MemoryEvent>& events);

// What a person would call it: `Accepted "Use pnpm."`
std::string title_of(index::Database& db, const index::RunRecord& run);

Json to_json(const MemoryEvent& event);
// With its title, its events and the diff of each file.
Json to_json(index::Database& db, const index::RunRecord& run);

// Whether the run changed this project's memories or files, or no project's.
bool concerns(index::Database& db, const index::RunRecord& run, const index::Location& location);
// Newest first.
std::vector<index::RunRecord> runs_of(index::Database& db, const std::optional<index::Location>& selection,
                                      size_t limit, Time since = 0);
// The newest run that learnt from conversations, and those of the day before it, however much was done since.
std::vector<index::RunRecord> last_dreams(index::Database& db, const index::Location& location);

}  // namespace cm::review
