#pragma once

#include <istream>
#include <string>
#include <utility>
#include <vector>

#include "tools/transfer/memory_import.h"

namespace cm::transfer {

// A folder on the other machine, and where it is on this one.
using PathMap = std::vector<std::pair<Path, Path>>;

struct ImportReport {
  std::vector<std::pair<Path, Path>> projects;  // their root and ours
  std::int64_t sources = 0;                     // new ones
  std::int64_t turns = 0;
  std::int64_t excluded = 0;  // sources that our privacy settings keep out
  MemoryCounts memories;
};

// All of it or, if any line is wrong, none. The longest folder in `map` decides; their home is ours unless it says
// otherwise. Enrols nothing. Changes are logged under the living Run.
ImportReport import_archive(index::Store& store, std::istream& archive, const std::string& name, PathMap map);

}  // namespace cm::transfer
