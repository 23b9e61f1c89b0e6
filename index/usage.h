// What recall has been good for. Use feeds importance.
#pragma once

#include <limits>
#include <string_view>

#include "index/database.h"

namespace cm::index {

enum class Use {
  hit,   // found by a search, or injected
  pull,  // read in depth
};

struct Usage {
  std::int64_t hits = 0;
  std::int64_t pulls = 0;
  Time last = 0;
};

// `id` is a source's or a memory's. Use is kept by day: a day counts if its last use is from `since` up to, but not
// including, `until`.
Usage usage_of(Database& db, std::string_view id, Time since = 0, Time until = std::numeric_limits<Time>::max());

// The sources, other than notes, whose entries' importance does not yet show all their use.
Strings sources_with_uncounted_use(Database& db);

// For those who must not wait for the store: appends to a file in the data folder. Never throws.
void note_use(const Path& data_folder, const Strings& ids, Use use);
// Moves what note_use wrote into the store.
void absorb_noted_use(Database& db, const Path& data_folder);
// How often it has been noted since then.
std::int64_t unabsorbed_uses(const Path& data_folder, std::string_view id);

}  // namespace cm::index
