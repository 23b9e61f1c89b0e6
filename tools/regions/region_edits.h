// Edits of a document's regions. Each gives the new text, and throws rather than leave markers that do not pair up.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/regions/document.h"

namespace cm::regions {

struct Placement {
  bool at_start = false;  // below any front matter
  std::string after;      // a region's name
  std::string before;     // another; with none of the three, the end of the file
};

// `body` is Markdown.
std::string add_region(const Document& document, std::string_view name, std::string_view body, const Placement& place);
// Adds an empty one at the end, if there is none of that name.
std::string with_region(const Document& document, std::string_view name);
std::string replace_region(const Document& document, std::string_view name, std::string_view body);
std::string rename_region(const Document& document, std::string_view name, std::string_view new_name);
// Also takes away the blank line that add_region put beside it.
std::string delete_region(const Document& document, std::string_view name);
std::string move_regions_to_bottom(const Document& document);
// `names` has each region once. What lies between the regions stays where it is.
std::string reorder_regions(const Document& document, const Strings& names);

// An item of `document`, ready to be set in another region as it is spelled now.
Item lifted(const Document& document, Item item);
// Items that were read from this region keep their bytes. New neighbours are spaced as the region spaces their like.
std::string set_items(const Document& document, std::string_view name, const std::vector<Item>& items);

// Leaves no two blank lines in a row between the items of a region.
std::string tidy_region(const Document& document, std::string_view name);

}  // namespace cm::regions
