// When a folder was made, which a rename keeps and a copy does not.
#pragma once

#include <string>

#include "base/clock.h"
#include "base/files.h"

namespace cm {

struct Birth {
  // Sorts by age. Empty if the folder is gone, or its file system does not say.
  std::string mark;
  Time time = 0;
};

Birth birth_of(const Path& folder);

}  // namespace cm
