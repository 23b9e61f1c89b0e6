#pragma once

#include <string>
#include <vector>

#include "index/projects.h"

namespace cm::mine {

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
