// Finds the same commands in the same order in several conversations.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "index/database.h"

namespace cm::mine {

struct Procedure {
  Strings steps;                          // a word that differed between runs is a <placeholder>
  Strings requests;                       // what the person had last typed, each time
  std::vector<index::Evidence> evidence;  // the first command of each run
};

// The longest and most frequent first. No two share most of their steps.
std::vector<Procedure> find_procedures(index::Database& db, index::RowId project);

// A command without its arguments: "git tag" for "git tag -a v1.2.0".
std::string shape_of(std::string_view command);

// Such as testing, committing and pushing.
bool is_routine(std::string_view command);

}  // namespace cm::mine
