// Enough of the shell's grammar to tell which programs a command line runs.
#pragma once

#include <string_view>
#include <vector>

#include "base/strings.h"

namespace cm::text {

// The words of each command, its program first and without a folder. Looks through variable assignments, wrappers such
// as sudo, substitutions and `sh -c`. Quoted text, comments and here-documents are no commands.
std::vector<Strings> programs_run_by(std::string_view line);

// Whether a command of the line has the pattern's program and, in order, its other words; flags may stand anywhere.
bool runs_command(std::string_view line, std::string_view pattern);

}  // namespace cm::text
