// A source as a model sees it: each typed turn that may hold something, with just enough of what came before it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "index/sources.h"

namespace cm::reading {

struct Exchange {
  index::RowId turn = 0;
  Time time = 0;
  std::string context;    // whole lines that start with "> ", or empty
  std::string words;      // on one line
  bool is_chore = false;  // "commit and push": at most a routine

  std::int64_t tokens() const;
};

// Of the typed turns after `read_to`, all but those that are surely nothing.
std::vector<Exchange> exchanges_of(std::span<const index::Turn> turns, index::RowId read_to);

}  // namespace cm::reading
