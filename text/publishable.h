#pragma once

#include <string>
#include <string_view>

namespace cm::text {

inline constexpr size_t longest_value = 600;
inline constexpr size_t longest_key = 60;

// A text that can stand on one line of an instruction file and do nothing but be read: no secret, line end, invisible
// character, comment, marker or live @import.
std::string publishable_value(std::string_view text);
// The same, and with nothing that would end the bold type around it.
std::string publishable_key(std::string_view text);

}  // namespace cm::text
