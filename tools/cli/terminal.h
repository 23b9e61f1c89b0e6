#pragma once

#include <optional>
#include <string>

namespace cm {

// Whether a person is there to answer: standard input and output are both a terminal.
bool is_interactive();

// One key, without waiting for Enter. Nothing at the end of input or on Ctrl-C.
std::optional<char> read_key();
// Empty at the end of input.
std::string read_typed_line();

}  // namespace cm
