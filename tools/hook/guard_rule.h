#pragma once

#include <string_view>

#include "base/strings.h"

namespace cm::hook {

// The commands that a rule forbids: "npm" and "yarn" in "pnpm, never npm or yarn". None if it is not plain.
Strings commands_forbidden_by(std::string_view rule);

}  // namespace cm::hook
