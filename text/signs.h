#pragma once

#include <string_view>

namespace cm::text {

// How often the patterns of that name in data/notes/signs.txt match.
int count_signs(std::string_view name, std::string_view text);

inline bool has_sign(std::string_view name, std::string_view text) {
  return count_signs(name, text) > 0;
}

}  // namespace cm::text
