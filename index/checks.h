// What a person has told the hooks to enforce. A check is data: watch.h gives it its meaning.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/database.h"

namespace cm::index {

enum class CheckKind {
  deny_command,
  deny_edit,
  flag_edit,      // the edit goes through, and the agent is given the rule
  before_commit,  // `command` must have run since the last edit
  before_stop,
  remind,  // holds `command` back once in a conversation
};
constexpr auto names_of(CheckKind /*tag*/) {
  return std::to_array<std::string_view>(
      {"deny_command", "deny_edit", "flag_edit", "before_commit", "before_stop", "remind"});
}

struct Check {
  std::string id;
  RowId project = 0;  // 0 for every project
  CheckKind kind = CheckKind::deny_command;
  std::string command;  // its words: "npm", "git push --force"
  Strings paths;        // globs of the edits that count; with none, all but those of prose
  std::string text;     // that an edit must add, to count; or the word with which a denied command passes
  std::string rule;     // given to the agent as the reason
  std::string memory;   // if set, the rule is this memory's value, and the check holds while it is active
  Time added = 0;
  std::string file;  // if set, the rule is a person's own line there, and the check goes with it
};

// One that does the same already takes its rule.
void save_check(Database& db, const Check& check);
// Those that hold in a project; in any if none is given.
std::vector<Check> list_checks(Database& db, std::optional<RowId> project);
void remove_check(Database& db, std::string_view id);

// Follows "It": "denies `npm`".
std::string describe(const Check& check);
Json to_json(const Check& check);

}  // namespace cm::index
