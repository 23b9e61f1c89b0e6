// What a project's agents are told in every conversation: our block, and the person's own lines.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/checks.h"
#include "stages/publish/own_lines.h"

namespace cm::review {

struct LoadedRule {
  std::string id;  // of its row in the inbox, and no memory's
  index::Location location;
  std::string text;                     // redacted
  publish::OwnLine line;                // it has no file if the rule is only a guard's
  std::optional<index::Memory> memory;  // for a line of our block
  Time since = 0;                       // for an own line, 0 until something has been found against it
  std::vector<index::Check> possible;   // what its words let a hook enforce
  std::vector<index::Check> enforced;

  // Hooks bring our lines to every agent.
  bool reaches(const index::Source& conversation) const {
    return conversation.started >= since && (line.agents.empty() || contains(line.agents, conversation.kind));
  }
};

std::string id_of_rule(const index::Project& project, std::string_view memory_or_text);

std::vector<LoadedRule> loaded_rules(index::Store& store, const index::Location& location);

}  // namespace cm::review
