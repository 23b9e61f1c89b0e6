#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/strings.h"

namespace cm::read {

struct TableRow {
  size_t line = 0;
  Strings cells;  // trimmed
};

// RFC 4180 with any separator and line end. Rows without a value are left out. Throws, starting with `name`, for a
// quote that is never closed.
std::vector<TableRow> parse_csv(std::string_view text, char separator, std::string_view name);

}  // namespace cm::read
