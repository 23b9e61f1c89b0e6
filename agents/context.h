// Which agents a person uses in a project, and what each of them has before the first prompt.
#pragma once

#include <string>
#include <vector>

#include "agents/instructions.h"

namespace cm::agents {

// Those with a conversation in the month up to the project's latest; the lead agent if there is none.
std::vector<const Agent*> agents_in_use(index::Database& db, index::RowId project);

// Whether its settings call cm-hook, which supplies the published lines that the agent does not load.
bool is_hooked(const Places& places, const Agent& agent);

// The memories that some agents' own files say and others' do not, as publishing last found them.
class KnownByHand {
 public:
  KnownByHand(index::Database& db, const Path& checkout);
  // The agents that have each value.
  static void save(index::Database& db, const Path& checkout, const std::map<std::string, Strings>& agents);

  bool empty() const { return agents_.fields().empty(); }
  // Empty for any other memory.
  Strings agents_with(std::string_view value) const;

 private:
  Json agents_;  // by the value's hash, since a purge does not look here
};

struct ContextRow {
  std::string agent;
  Path file;
  bool loaded = false;  // at the start
  std::string why;
  std::int64_t tokens = 0;  // of what is loaded, or else of the file
};

// For each of `agents`, started in `folder`, a row for each instruction file of any agent. The loaded ones come first.
std::vector<ContextRow> context_of(const index::Store& store, const index::Location& location,
                                   std::span<const Agent* const> agents, const Path& folder);

Json to_json(const ContextRow& row);

}  // namespace cm::agents
