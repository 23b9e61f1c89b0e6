// The extractors. Each is one file that turns a source's turns into candidates, and is listed in rules.cpp.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "index/records.h"

namespace cm {

using Candidates = std::vector<Candidate>;

// Rules, preferences, decisions and facts that a person typed.
Candidates extract_statements(const Source& source, std::span<const Turn> turns);

// `quote` must be part of the turn's text.
inline Evidence evidence_from(const Source& source, const Turn& turn, std::string_view quote, Origin origin) {
  return {.source = source.id,
          .origin = origin,
          .file = source.file,
          .line = turn.line,
          .quote = std::string(quote),
          .time = turn.time,
          .turn = turn.id};
}

}  // namespace cm
