// Proposes what a project's sources show to have been worked out, and no note covers.
#pragma once

#include <vector>

#include "index/ideas.h"
#include "stages/gate/gate.h"

namespace cm {

struct Proposal {
  Idea idea;
  Grounds grounds;
  Judgement judgement;  // if it allows, the idea is now in the pool
  Path draft;           // of a skill
};

// Best first, until `limit` of them are open in the pool. Leaves out what an earlier run has dealt with.
std::vector<Proposal> mine_topics(Store& store, const Vocabulary& vocabulary, const Location& location, size_t limit);

}  // namespace cm
