#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/clock.h"
#include "base/files.h"
#include "base/strings.h"

namespace cm {

// Set in every child, so that a hook fired by an agent that cm started does nothing.
inline constexpr const char* child_guard_variable = "CM_CHILD";

struct Process {
  Strings arguments;  // the program first; no shell sees them
  std::string input;
  Path folder;
  std::map<std::string, std::optional<std::string>> environment;  // changes to ours; nothing removes a variable
  Time timeout = 30 * one_second;
  size_t max_output = size_t{64} << 20U;  // more than this is dropped
};

struct ProcessResult {
  int exit_code = 0;  // 127 if it could not start, 128 + N after signal N
  bool timed_out = false;
  std::string output;
  std::string errors;

  bool ok() const { return exit_code == 0 && !timed_out; }
};

// Runs the child in a process group of its own, and ends that whole group when the child ends or time runs out.
ProcessResult run_process(const Process& process);

std::optional<Path> find_program(const std::string& name);

// One word for /bin/sh, quoted only if it needs it.
std::string shell_quote(std::string_view word);

// The first line that a shell command prints or, with no command, the value of `variable`, which may be empty. Throws
// if the command fails, naming it by its `setting`.
std::string find_secret(const std::string& command, std::string_view setting, const char* variable);

}  // namespace cm
