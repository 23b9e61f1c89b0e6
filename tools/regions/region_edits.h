// Edits of a document's regions. Each gives the new text, and throws rather than leave markers that do not pair up.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/regions/document.h"

namespace cm::regions {

struct Placement {
  bool at_start = false;  // below any front matter
  std::string after;      // a region's name; with neither, the end of the file
};

// `body` is Markdown.
std::string add_region(const Document& document, std::string_view name, std::string_view body, const Placement& place);
std::string replace_region(const Document& document, std::string_view name, std::string_view body);
std::string rename_region(const Document& document, std::string_view name, std::string_view new_name);
// Also takes away the blank line that add_region put beside it.
std::string delete_region(const Document& document, std::string_view name);
std::string move_regions_to_bottom(const Document& document);

// Items that were read from this document keep their bytes and the blank lines above them.
std::string set_items(const Document& document, std::string_view name, const std::vector<Item>& items);

// Leaves no two blank lines in a row between the items of a region.
std::string tidy_region(const Document& document, std::string_view name);

}  // namespace cm::regions
