// What Linux tells of the user's other processes. Any other system tells nothing.
#pragma once

#include <string_view>
#include <vector>

#include "base/files.h"
#include "base/strings.h"

namespace cm {

// Whether our parent has this argument, or its parent, since a shell may stand between.
bool runs_under(std::string_view argument);

struct TerminalProcess {
  Path folder;
  Strings variables;  // "NAME=value"
};

// The processes of a program that read from a terminal.
std::vector<TerminalProcess> on_terminals(std::string_view program);

}  // namespace cm
