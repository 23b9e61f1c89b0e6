// A source as a model sees it: each typed turn that may hold something, with just enough of what came before it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "index/records.h"

namespace cm {

struct Exchange {
  RowId turn = 0;
  Time time = 0;
  std::string context;  // whole lines, or empty
  std::string words;    // one line, starting "PERSON: "

  std::string text() const { return context + words; }
};

// Or from their script. Commits and an agent's own notes are left to the rules.
inline bool is_from_a_person(Origin origin) {
  return origin == Origin::person || origin == Origin::script;
}

// Of the typed turns after `read_to`, all but those that are surely nothing.
std::vector<Exchange> exchanges_of(std::span<const Turn> turns, RowId read_to);

// The source's id and the exchanges, with a line for each new date.
std::string render_exchanges(const Source& source, std::span<const Exchange> exchanges);

// What the assistant last said before the typed turn at `index`, or the question that it answers; may be empty.
std::string_view reply_before(std::span<const Turn> turns, size_t index);
// The tool call that the typed turn at `index` refuses, if it refuses one.
const Turn* refused_call(std::span<const Turn> turns, size_t index);
// Whether a turn takes up what the assistant said: "yes", "option 3".
bool accepts_reply(const Turn& turn);

}  // namespace cm
