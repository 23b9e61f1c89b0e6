#pragma once

#include "base/json.h"
#include "base/places.h"
#include "index/projects.h"
#include "tools/hook/traces.h"

namespace cm::hook {

// What hooks must know of a folder. Working it out takes the settings and git, so `cm` does, and hooks keep the answer.
struct Profile {
  Path project_root;
  Path checkout;
  bool excluded = false;
  bool injects = true;
  bool keeps_checkpoints = true;
  std::int64_t token_budget = 0;
  Path managed_file;
};

Profile make_profile(index::Store& store, const index::Location& location);

Json to_json(const Profile& profile);

// Asks `cm` again after an hour, or once a settings file has changed. Throws if `cm` fails.
Profile profile_of(const Places& places, const Traces& traces, const Path& folder);

}  // namespace cm::hook
