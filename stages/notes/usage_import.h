// Readership from a CSV export or an SQLite table.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "index/page_views.h"
#include "stages/notes/cell_values.h"

namespace cm {

// Each is needed only where the file leaves it open.
struct ImportHints {
  std::string table;
  std::map<std::string, std::string> columns;  // page, views, scroll, dwell, date or locale to its heading
  std::optional<char> decimal_mark;
  std::optional<DateOrder> date_order;
};

// One row for each page and day. Throws, naming the line and the cause, rather than skip or guess at a value.
std::vector<PageViews> read_page_views(const Path& file, const ImportHints& hints);

}  // namespace cm
