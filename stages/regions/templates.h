#pragma once

#include <map>
#include <string>

#include "base/places.h"

namespace cm {

// Markdown by name: the files in data/templates/, and over them those of the same folder in the user's configuration.
std::map<std::string, std::string> region_templates(const Places& places);

}  // namespace cm
