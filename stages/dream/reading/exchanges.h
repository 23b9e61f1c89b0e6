// A source as a model sees it: each typed turn that may hold something, with just enough of what came before it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "index/records.h"
#include "index/sources.h"

namespace cm::reading {

struct Exchange {
  index::RowId turn = 0;
  Time time = 0;
  std::string context;  // whole lines, or empty
  std::string words;    // one line, starting "PERSON: "

  std::string text() const { return context + words; }
};

// Of the typed turns after `read_to`, all but those that are surely nothing.
std::vector<Exchange> exchanges_of(std::span<const index::Turn> turns, index::RowId read_to);

// The source's id and the exchanges, with a line for each new date.
std::string render_exchanges(const index::Source& source, std::span<const Exchange> exchanges);

}  // namespace cm::reading
