// Lays two statements side by side, piece for piece, and reads their tie from what is left over.
#pragma once

#include <optional>
#include <string>

#include "stages/gate/claim.h"
#include "stages/gate/tie.h"

namespace cm::gate {

struct Alignment {
  std::optional<Tie> tie;  // nothing if the two are worded too differently to tell
  // What changes: "staging against release". With no tie, what would be a change if the two are about one thing.
  std::string change;
  bool shares_frame = false;  // enough is the same for a clash to be about one thing
  bool is_contained = false;  // the candidate has many pieces, and the known statement has them all
  bool is_whole = false;      // the known statement says no more than the candidate
};

Alignment align(const Claim& candidate, const Claim& known);

}  // namespace cm::gate
