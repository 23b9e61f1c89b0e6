#include "base/hash.h"

#include <fmt/format.h>
#include <sha1.h>
#include <sha2.h>
#include <xxhash.h>

#include <array>
#include <cerrno>

#include "base/error.h"

namespace cm {

std::uint64_t hash64(std::string_view text) {
  return XXH3_64bits(text.data(), text.size());
}

std::string hash_hex(std::string_view text, size_t digits) {
  return fmt::format("{:016x}", hash64(text)).substr(0, digits);
}

std::string sha256_of_file(const Path& file) {
  std::array<char, SHA256_DIGEST_STRING_LENGTH> digits{};
  if (SHA256File(file.c_str(), digits.data()) == nullptr) fail("cannot read {}: {}", file.string(), errno_text(errno));
  return digits.data();
}

std::string git_id_of_file(const Path& file) {
  const std::string content = read_file(file);
  const std::string object = fmt::format("blob {}{}{}", content.size(), '\0', content);
  std::array<char, SHA1_DIGEST_STRING_LENGTH> digits{};
  return SHA1Data(reinterpret_cast<const std::uint8_t*>(object.data()), object.size(), digits.data());
}

}  // namespace cm
