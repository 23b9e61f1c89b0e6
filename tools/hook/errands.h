// What cm-hook asks `cm` to do for it.
#pragma once

#include "index/projects.h"
#include "tools/hook/profile.h"

namespace cm::hook {

Profile make_profile(index::Store& store, const index::Location& location);

// Stores the checkpoint of a transcript, if one is given, under the name by which hooks know its conversation. Then, if
// `may_dream`, the settings ask for it and none was started lately, starts `cm dream --all`.
void follow_up(const Path& transcript, const std::string& source, bool may_dream);

}  // namespace cm::hook
