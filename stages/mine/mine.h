// Proposes what a project's sources show to have been worked out, and no note covers.
#pragma once

#include <vector>

#include <string>
#include "index/ideas.h"
#include "index/projects.h"
#include "stages/gate/gate.h"

namespace cm::mine {

struct Proposal {
  index::Idea idea;
  index::Grounds grounds;
  gate::Judgement judgement;  // if it allows, the idea is now in the pool
};

// Best first, until `limit` of them are open in the pool. Leaves out what an earlier run has dealt with.
std::vector<Proposal> mine_topics(index::Store& store, const index::Vocabulary& vocabulary,
                                  const index::Location& location, size_t limit);

struct RecentCommit {
  std::string hash;
  Time time = 0;
  std::string subject;
  std::string body;
  Strings files;  // relative to the checkout, without excluded ones
};

// Newest first, redacted, without merges. Throws outside a repository; gives none for an excluded project.
std::vector<RecentCommit> recent_commits(index::Store& store, const index::Location& location, Time since,
                                         std::int64_t limit, bool with_files);

}  // namespace cm::mine
