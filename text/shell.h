// Enough of the shell's grammar to tell which programs a command line runs, and where.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "base/strings.h"

namespace cm::text {

// The words of each command, its program first and without a folder. Looks through variable assignments, wrappers such
// as sudo, substitutions, `sh -c` and `find -exec`. Quoted text, comments and here-documents are no commands.
std::vector<Strings> programs_run_by(std::string_view line);

// The words of each command as it is written, wrappers and all.
std::vector<Strings> commands_written_in(std::string_view line);

// The line with `:` for each command that surely runs, and stays, in a folder that is not ours, by `cd` or `-C`.
std::string without_commands_elsewhere(std::string_view line, const Path& start,
                                       const std::function<bool(const Path&)>& is_ours);

struct ShellStep {
  std::string command;     // without redirections and the filters that it is piped to, and with `NAME=…` for values
  std::string_view typed;  // points into the line
  std::string folder;      // where it ran, relative to the project; empty for the project itself
  bool decides = false;    // had it failed, the line would have: false before `|`, `;` and `||`
};

// What can be known from a line and its exit status. Steps that ran outside `project` are left out, and so is `cd`.
// A line with anything more than plain words, quotes, redirections and operators gives none.
std::vector<ShellStep> steps_of(std::string_view line, const Path& project);

}  // namespace cm::text
