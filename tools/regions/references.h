// The paths in references: where they lead, and how a file's own folder spells them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/places.h"
#include "base/settings.h"
#include "tools/regions/item.h"

namespace cm::regions {

// An instruction file's surroundings.
struct FileSite {
  Path file;
  Path checkout;
  Places places;
  Settings settings;

  // As the agent reads it: against the file's folder, or the home folder after "~/".
  Path resolve(std::string_view reference) const;
  std::string reference_to(const Path& target) const;
  // The real path for "context/…", which the agent would not find. Nothing for any other, or if that path exists.
  std::optional<std::string> expand_short(std::string_view reference) const;
};

// With a short path written out.
Item with_real_path(Item item, const FileSite& site);

// One for each Markdown file under a folder, in order of path, or those that a file holds, respelled for `site`.
// `type` is a kind of reference; without one, a file's references keep theirs and a folder's are indirect.
std::vector<Item> references_from(const Path& source, const FileSite& site, std::optional<ItemType> type);

}  // namespace cm::regions
