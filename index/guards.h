#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/database.h"

namespace cm::index {

struct Guard {
  RowId project = 0;    // 0 for every project
  std::string command;  // the words that a denied command has: "npm", "git push --force"
  std::string rule;     // given to the agent as the reason
  std::string memory;   // if set, the rule is this memory's value, and the guard holds while it is active
};

void save_guard(Database& db, const Guard& guard);
// Those that hold in a project; in any if none is given.
std::vector<Guard> list_guards(Database& db, std::optional<RowId> project);
void remove_guard(Database& db, const Guard& guard);

}  // namespace cm::index
