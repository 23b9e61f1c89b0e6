// The purposes that a project has a command for. The block holds one line for each.
#pragma once

#include <array>
#include <map>
#include <span>
#include <string>

#include "stages/gate/standing.h"

namespace cm::gate {

struct Purpose {
  std::string_view cue;
  std::string_view key;
  std::string_view wording;
};

inline constexpr std::array<Purpose, 5> purposes{{{"test_command", "test command", "Run the tests with"},
                                                  {"build_command", "build command", "Build with"},
                                                  {"lint_command", "lint command", "Lint with"},
                                                  {"type_command", "type check", "Check types with"},
                                                  {"format_command", "format command", "Format the code with"}}};

// What a command does for the whole project, if it is one of those.
const Purpose* purpose_of_command(std::string_view command);

// The first command in backticks, and its program.
std::string_view command_named_in(std::string_view line);
std::string_view program_named_in(std::string_view line);

// The key of the purpose for which a memory names a command; empty if it names none.
std::string purpose_of(const Case& known);
// By key, the first line that names a command for each purpose, for the whole project or a part of it.
std::map<std::string, index::InstructionLine> purposes_served(std::span<const index::InstructionLine> lines);

}  // namespace cm::gate
