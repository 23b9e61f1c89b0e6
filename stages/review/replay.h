// Runs checks over what the agents did in a project's latest conversations.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "index/checks.h"
#include "index/records.h"

namespace cm::review {

struct Firing {
  index::Evidence act;
  bool is_breach = true;  // not if a check stopped it, the person asked for it, or the check only recalls the rule
};

class Replay {
 public:
  Replay(index::Database& db, index::RowId project);

  // Oldest first, without subagents.
  const std::vector<index::Source>& conversations() const { return conversations_; }
  // That which a source is, or is a subagent of. Null if it is too old or of another project.
  const index::Source* conversation_of(const std::string& source) const;

  // Oldest first. A check that is stored was in force from when it was added.
  std::vector<Firing> firings_of(std::span<const index::Check> checks);
  // Relative to the checkout.
  std::set<std::string> files_written_in(const index::Source& conversation);

 private:
  const std::vector<index::Turn>& acts_in(const index::Source& conversation);
  void replay(const index::Source& conversation, std::span<const index::Check> checks, std::vector<Firing>& firings);
  std::optional<std::string> path_in_project(const Path& file) const;

  index::Database& db_;
  Strings roots_;
  std::vector<index::Source> conversations_;
  std::map<std::string, index::Source> sources_;
  std::map<std::string, size_t> place_of_;                // each source's conversation
  std::map<std::string, std::vector<index::Turn>> acts_;  // by conversation, read when first needed
};

}  // namespace cm::review
