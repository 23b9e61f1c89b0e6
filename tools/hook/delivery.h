// What one agent gets of the memories from its files, and what is left for the hooks to supply.
#pragma once

#include <string>
#include <vector>

#include "agents/context.h"
#include "index/recall_memories.h"

namespace cm::hook {

class Delivery {
 public:
  Delivery(index::Database& db, index::RowId project, const agents::Agent& agent, const agents::Launch& launch);

  // Whatever the case, spacing and Markdown. A rule that waits for its paths counts: it comes when it matters.
  bool has(const index::MemoryLine& memory) const;
  // The published memories that the agent does not get. Those over the budget or bound to paths are not its due.
  std::vector<index::MemoryLine> missing(Time sessions_since) const;
  // The files whose blocks give it a line more than once.
  std::vector<Path> repeating_files() const;

 private:
  index::Database& db_;
  index::RowId project_;
  std::string agent_;
  std::vector<Path> checkouts_;  // whose blocks count
  std::vector<agents::InstructionFile> files_;
  std::string letters_;
  agents::KnownByHand by_hand_;
};

}  // namespace cm::hook
