// Whether publishing a rule, or its remedy, worked.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stages/review/lapses.h"

namespace cm::review {

struct Effect {
  LoadedRule rule;
  std::string step;  // the latest: "published", or the kind of a remedy
  Time time = 0;
  Tally before;
  Tally after;
  std::int64_t stopped = 0;  // by its checks
};

// Of the rules that have a remedy or a guard, and of our lines that had a lapse besides the words that they were learnt
// from. The worst first.
std::vector<Effect> effects_of_rules(index::Store& store, std::optional<index::RowId> project);

std::string describe(const Effect& effect);
// With the fields of a MemoryEvent, so that it can stand among those.
Json to_json(const Effect& effect);

}  // namespace cm::review
