// The first half of a backtest: which block each conversation of a project would have started with.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "index/projects.h"
#include "index/vocabulary.h"

namespace cm::night {

struct ReplayedRule {
  index::Memory memory;
  index::Evidence first;
  Time published = 0;
};

struct ReplayedConversation {
  index::Source source;
  Strings block;  // ids of its rules
  int block_tokens = 0;
};

struct Replay {
  std::map<std::string, ReplayedRule> rules;  // by id: all that were ever in a block
  std::vector<ReplayedConversation> conversations;
  int already_written = 0;
};

// A source is dreamt when it ends, and a conversation gets the block as it stood when it began. `store` must be a
// rehearsal, and is left as it was.
Replay replay_project(index::Store& store, const index::Vocabulary& vocabulary, const index::Project& project);

}  // namespace cm::night
