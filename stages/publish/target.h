// Which files a project's memories go to.
#pragma once

#include <string>

#include "index/projects.h"
#include "stages/publish/policy.h"

namespace cm::publish {

struct Targets {
  Path personal;  // for all but team lines
  Path team;      // the same file, unless personal lines may not go there
  Path spare;     // kept out of git, for a line that cannot go to its own file
  std::string why;

  bool is_shared() const { return personal != team; }
};

Targets choose_targets(index::Store& store, const index::Location& location, Policy& policy);
Targets choose_targets(index::Store& store, const index::Location& location);

// The user's own CLAUDE.md, which holds the global memories.
Path global_file(const Places& places);

}  // namespace cm::publish
