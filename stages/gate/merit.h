// The first half of standings_of(): what a memory's own sightings and decisions entitle it to, whatever others say.
#pragma once

#include "stages/gate/standing.h"

namespace cm::gate {

// Who stands behind a memory, the weakest first.
enum class Backing { nobody, outcome, words, decision };

struct Merit {
  index::Reason reason = index::Reason::unsure;
  std::string detail;
  Backing backing = Backing::nobody;
  Time first = 0;      // since when it has had its backing
  Time said = 0;       // when a person last stood behind it
  Time latest = 0;     // its newest sighting or acceptance
  Time retracted = 0;  // when a person last took it back
  Time barred = 0;     // when a person put it away, if that still stands
  bool pinned = false;
  Strings beside;  // from its decisions

  bool is(index::Status status) const { return index::status_of(reason) == status; }
};

Merit merit_of(const Case& known, const Circumstances& circumstances);

}  // namespace cm::gate
