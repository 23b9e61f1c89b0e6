// The options that describe a memory given on the command line.
#pragma once

#include "stages/review/by_hand.h"
#include "tools/cli/command.h"

namespace cm {

// After the positional argument TEXT.
std::vector<Option> with_remembrance_options(std::vector<Option> options);
Remembrance remembrance_from(const Arguments& arguments);

}  // namespace cm
