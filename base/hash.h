#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/files.h"

namespace cm {

// XXH3: the same on every machine and in every release, so it may be stored. Not cryptographic.
std::uint64_t hash64(std::string_view text);
// The first `digits` (at most 16) hexadecimal digits of hash64.
std::string hash_hex(std::string_view text, size_t digits = 16);

// Checksums that others publish, in lower-case hexadecimal. They throw for a file that cannot be read.

std::string sha256_of_file(const Path& file);

// What `git hash-object` prints. It reads the file whole.
std::string git_id_of_file(const Path& file);

}  // namespace cm
