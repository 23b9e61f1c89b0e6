// Checksums that others publish, in lower-case hexadecimal. They throw for a file that cannot be read.
#pragma once

#include <string>

#include "base/files.h"

namespace cm {

std::string sha256_of_file(const Path& file);

// What `git hash-object` prints. It reads the file whole.
std::string git_id_of_file(const Path& file);

}  // namespace cm
