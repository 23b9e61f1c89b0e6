// The export format: JSON Lines, each with a `type`, in an order in which nothing names what comes later.
// docs/store.md describes it.
#pragma once

#include <array>
#include <string_view>

#include "index/records.h"
#include "index/routines.h"

namespace cm::transfer {

inline constexpr int archive_format = 2;

// Tables whose rows travel as they are, but for the ids and paths in them.
inline constexpr auto plain_tables = std::to_array<std::string_view>(
    {"aliases", "source_ties", "model_progress", "guards", "checkpoints", "note_folders", "page_views", "draft_chunks",
     "mined_ideas", "idea_evidence", "usage", "closed_routines"});

struct ArchivedMemory {
  index::Memory memory;
  std::vector<index::Evidence> evidence;
  std::vector<index::Decision> decisions;
};

Json archived(const index::Project& project);
Json archived(const index::Source& source);
Json archived(const index::Turn& turn);
Json archived(const ArchivedMemory& record);
Json archived(const index::Idea& idea);
Json archived(const index::Routine& routine);

// These throw for a missing field or an unknown name.
index::Source source_from_archive(const Json& json);
index::Turn turn_from_archive(const Json& json);
ArchivedMemory memory_from_archive(const Json& json, std::int64_t format);
index::Idea idea_from_archive(const Json& json);
index::Routine routine_from_archive(const Json& json);

}  // namespace cm::transfer
