// When a folder was made, which a rename keeps and a copy does not.
#pragma once

#include <string>

#include "base/clock.h"
#include "base/files.h"

namespace cm {

struct Birth {
  std::string mark;  // empty if the folder is gone, or its file system does not say
  Time time = 0;
};

Birth birth_of(const Path& folder);

}  // namespace cm
