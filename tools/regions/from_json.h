// Regions given as JSON, written into a document. Items that it already has keep their bytes.
#pragma once

#include <string>

#include "tools/regions/document.h"
#include "tools/regions/references.h"

namespace cm::regions {

// Adds or replaces the regions of {name, items} or {regions: […]}, and leaves the others.
std::string import_regions(const Document& document, const Json& data, const FileSite& site);

// Makes the regions exactly {regions: […]}: renames, deletes, adds and reorders them in place. Throws for a field that
// the file could not hold.
std::string match_regions(const Document& document, const Json& data, const FileSite& site);

}  // namespace cm::regions
