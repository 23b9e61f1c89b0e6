// Readership from a CSV export or an SQLite table.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "index/notes.h"
#include "text/dates.h"

namespace cm::read {

// Each is needed only where the file leaves it open.
struct ImportHints {
  std::string table;
  std::map<std::string, std::string> columns;  // page, views, scroll, dwell, date or locale to its heading
  std::optional<char> decimal_mark;
  std::optional<text::DateOrder> date_order;
};

// One row for each page and day. Throws, naming the line and the cause, rather than skip or guess at a value.
std::vector<index::PageViews> read_page_views(const Path& file, const ImportHints& hints);

}  // namespace cm::read
