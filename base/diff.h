#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cm {

// A unified diff of one file, empty if the lines are the same. Nothing stands for a file that does not exist.
std::string unified_diff(std::string_view name, const std::optional<std::string>& before,
                         const std::optional<std::string>& after);

}  // namespace cm
