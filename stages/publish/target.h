// Which files a project's memories go to, so that each agent in use gets each line once.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "index/projects.h"
#include "stages/publish/policy.h"

namespace cm::publish {

struct Targets {
  std::vector<Path> own;            // each gets all but team lines; none if the enclosing checkout's files serve
  Path personal;                    // the first of them, or that checkout's
  Path team;                        // the same file, unless personal lines may not go there
  Path spare;                       // kept out of git, for a line that cannot go to its own file
  std::map<Path, Strings> readers;  // for each of these, the agents in use that load its block
  std::vector<Path> former;         // other instruction files of the checkout that hold a block
  bool serves_several = false;      // agents
  std::string why;

  bool is_shared() const { return personal != team; }
};

Targets choose_targets(index::Store& store, const index::Location& location, Policy& policy);
Targets choose_targets(index::Store& store, const index::Location& location);

// The user's own CLAUDE.md, which holds the global memories.
Path global_file(const Places& places);

}  // namespace cm::publish
