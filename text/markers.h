#pragma once

#include <string_view>

namespace cm::text {

inline constexpr std::string_view block_start_marker = "<!-- claude-memory:start -->";
inline constexpr std::string_view block_end_marker = "<!-- claude-memory:end -->";

}  // namespace cm::text
