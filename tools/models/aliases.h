// Concepts that seem to be one. They are only proposed: to a model, "staging" and "production" look alike too.
#pragma once

#include <string>
#include <vector>

#include "index/store.h"

namespace cm::models {

struct AliasProposal {
  std::string alias;  // a concept that was learnt from the user's sources
  std::string name;
  double closeness = 0;
};

// Closest first. Throws if embeddings are off or broken.
std::vector<AliasProposal> propose_aliases(index::Store& store, std::optional<index::RowId> project);

}  // namespace cm::models
