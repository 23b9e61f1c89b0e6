// The optional post-commit hook, which runs after whatever hook the repository has.
#pragma once

#include <string>

#include "stages/install/part.h"

namespace cm {

inline constexpr std::string_view shell_header = "#!/bin/sh";

// `command` is a shell line. Throws outside a repository, and for a hook that is checked in.
Part git_hook_part(const Path& folder, const std::string& command);

// A shell script gets our line. Any other hook, a link or one that is switched off is moved aside and called from ours.
bool must_set_aside(const Path& hook);
Path set_aside_name(const Path& hook);

std::string with_git_hook(const Part& part, const std::string& script);

}  // namespace cm
