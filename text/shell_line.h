// What can be known from a command line and its exit status. This is no shell parser: a line with anything more than
// plain words, quotes, redirections and operators gives no steps.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace cm::text {

struct ShellStep {
  std::string command;     // without redirections, and without the filters that it is piped to
  std::string_view typed;  // points into the line
  std::string folder;      // where it ran, relative to the project; empty for the project itself
  bool decides = false;    // had it failed, the line would have: false before `|`, `;` and `||`
};

// Steps that ran outside `project` are left out, and so is `cd`.
std::vector<ShellStep> steps_of(std::string_view line, const Path& project);

}  // namespace cm::text
