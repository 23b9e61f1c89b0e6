// Proposes what a project's sources show to have been worked out, and no note covers.
#pragma once

#include <vector>

#include "index/ideas.h"
#include "stages/gate/gate.h"

namespace cm::mine {

struct Proposal {
  index::Idea idea;
  index::Grounds grounds;
  gate::Judgement judgement;  // if it allows, the idea is now in the pool
  Path draft;                 // of a skill
};

// Best first, until `limit` of them are open in the pool. Leaves out what an earlier run has dealt with.
std::vector<Proposal> mine_topics(index::Store& store, const index::Vocabulary& vocabulary,
                                  const index::Location& location, size_t limit);

}  // namespace cm::mine
