#include "base/hash.h"

#include <fmt/core.h>
#include <xxhash.h>

namespace cm {

std::uint64_t hash64(std::string_view text) {
  return XXH3_64bits(text.data(), text.size());
}

std::string hash_hex(std::string_view text, size_t digits) {
  return fmt::format("{:016x}", hash64(text)).substr(0, digits);
}

}  // namespace cm
