#pragma once

#include <string>
#include <string_view>

namespace cm {

// The first line that a shell command prints or, with no command, the value of `variable`, which may be empty. Throws
// if the command fails, naming it by its `setting`.
std::string find_secret(const std::string& command, std::string_view setting, const char* variable);

}  // namespace cm
