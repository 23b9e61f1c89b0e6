// Each time that a loaded rule had to be said again, or was broken.
#pragma once

#include <limits>
#include <vector>

#include "stages/gate/claim.h"
#include "stages/review/loaded_rules.h"
#include "stages/review/replay.h"

namespace cm::review {

// Oldest first.
struct Lapses {
  std::vector<index::Evidence> repeats;
  std::vector<index::Evidence> breaches;

  bool empty() const { return repeats.empty() && breaches.empty(); }
  std::int64_t conversations() const;
};

// "said again 3 times, broken 1 time".
std::string describe(const Lapses& lapses);

struct RuleRecord {
  LoadedRule rule;
  Lapses unloaded;  // in conversations that did not have the line
  Lapses loaded;
  std::vector<index::Decision> answers;  // to its row, oldest first; `detail` names the remedy, if one was taken
};

// Of the rules that have a lapse, an answer or a check.
std::vector<RuleRecord> records_of(index::Store& store, gate::LazyReader& reader, const index::Location& location,
                                   Replay& replay);

// From one time up to, but not including, another.
Lapses between(const Lapses& lapses, Time from, Time until = std::numeric_limits<Time>::max());

// Of one project or of all, leaving out those whose folder is gone.
std::vector<index::Location> locations_of(index::Database& db, std::optional<index::RowId> project);

}  // namespace cm::review
