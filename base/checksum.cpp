#include "base/checksum.h"

#include <sha1.h>
#include <sha2.h>

#include <array>
#include <cerrno>

#include "base/error.h"

namespace cm {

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
