// The one function that gives memories their status. It reads nothing but its arguments, so a better reader, an undo or
// a changed instruction file is a recomputation, and the order of reading cannot matter. docs/review.md has its
// table.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "index/records.h"
#include "stages/gate/tie.h"

namespace cm::gate {

// How one memory's wording stands to another's.
struct Link {
  size_t other = 0;  // its place among the cases
  Tie tie = Tie::repeats;
};

// What an instruction file has against a memory: repeats_line, resembles, contradicts_line or purpose_served.
struct Objection {
  index::Reason reason = index::Reason::repeats_line;
  index::InstructionLine line;
};

// All that is known of one memory.
struct Case {
  index::Memory memory;
  std::vector<index::Evidence> sightings;  // those that still count
  std::vector<index::Decision> decisions;  // oldest first
  std::vector<index::Absence> absences;
  std::vector<Link> links;
  std::optional<Objection> objection;
  std::string purpose;  // of a command that it names
  bool is_sensitive = false;
  bool is_foreign = false;  // another project's global memory, whose stored standing is taken as it is
  std::int64_t uses = 0;
  Time last_used = 0;
};

struct Circumstances {
  Time now = 0;
  Time newest_conversation = 0;  // age is counted up to here, so that nothing fades while a project rests
  bool trusts_agents = false;
  bool trusts_team = true;
  bool requires_review = false;
};

// One for each case. Their order has no bearing on the result.
std::vector<index::Standing> standings_of(std::span<const Case> cases, const Circumstances& circumstances);

// How many conversations the sightings come from. All that is given by hand counts as one.
std::int64_t conversations_in(std::span<const index::Evidence> sightings);

}  // namespace cm::gate
