// What takes longer than a hook may, and so is left to `cm`.
#pragma once

#include <string>

#include "base/files.h"

namespace cm::hook {

// Stores the checkpoint of a transcript, if one is given, under the name by which hooks know its conversation. Then, if
// `may_dream`, the settings ask for it and none was started lately, starts `cm dream --all`.
void follow_up(const Path& transcript, const std::string& source, bool may_dream);

}  // namespace cm::hook
