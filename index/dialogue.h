#pragma once
// What a turn answers, and the receipt that it makes.

#include <span>

#include "index/records.h"

namespace cm::index {

// Or from their script. Commits and an agent's own notes are left to the rules.
inline bool is_from_a_person(Origin origin) {
  return origin == Origin::person || origin == Origin::script;
}

// What the assistant last said before the typed turn at `index`, or the question that it answers; may be empty.
std::string_view reply_before(std::span<const Turn> turns, size_t index);
// The tool call that the typed turn at `index` refuses, if it refuses one.
const Turn* refused_call(std::span<const Turn> turns, size_t index);
// Whether a turn takes up what the assistant said: "yes", "option 3".
bool accepts_reply(const Turn& turn);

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

}  // namespace cm::index
