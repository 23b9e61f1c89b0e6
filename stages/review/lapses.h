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

struct Tally {
  std::int64_t conversations = 0;
  std::int64_t repeats = 0;
  std::int64_t breaches = 0;
};
Json to_json(const Tally& tally);

// What a person said to a rule's row.
struct RowAnswer {
  std::string choice;  // a remedy's name, "reject" or "restore"
  Tally before;        // as it stood then, since a new wording no longer shows what was done against the old one
  Time time = 0;
};
void note_answer(index::Database& db, const std::string& rule, std::string_view choice, const Tally& before = {});

struct RuleRecord {
  LoadedRule rule;
  Lapses unloaded;  // in conversations that did not have the line
  Lapses loaded;
  std::vector<RowAnswer> answers;  // oldest first
};

// Of the conversations that had the line, up to that time.
Tally tally_until(const RuleRecord& record, const Replay& replay, Time until);

// Of the rules that have a lapse, an answer or a check.
std::vector<RuleRecord> records_of(index::Store& store, gate::LazyReader& reader, const index::Location& location,
                                   Replay& replay);

// From one time up to, but not including, another.
Lapses between(const Lapses& lapses, Time from, Time until = std::numeric_limits<Time>::max());

// Of one project or of all, leaving out those whose folder is gone.
std::vector<index::Location> locations_of(index::Database& db, std::optional<index::RowId> project);

}  // namespace cm::review
