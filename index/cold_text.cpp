#include "index/cold_text.h"

#include <zstd.h>

#include "base/error.h"

namespace cm {

std::string frozen(std::string_view text) {
  constexpr int level = 12;
  std::string frame(ZSTD_compressBound(text.size()), '\0');
  const size_t size = ZSTD_compress(frame.data(), frame.size(), text.data(), text.size(), level);
  if (ZSTD_isError(size) != 0) fail("cannot compress a turn: {}", ZSTD_getErrorName(size));
  frame.resize(size);
  return frame;
}

std::string thawed(std::string stored) {
  if (!stored.starts_with("\x28\xB5\x2F\xFD")) return stored;
  constexpr size_t longest = size_t{64} << 20U;
  // zstd's codes for an unknown size and for an error are larger still.
  const auto size = ZSTD_getFrameContentSize(stored.data(), stored.size());
  std::string text(size <= longest ? size : 0, '\0');
  if (ZSTD_decompress(text.data(), text.size(), stored.data(), stored.size()) != size) {
    fail("the store holds a damaged turn; run `cm doctor --repair`");
  }
  return text;
}

}  // namespace cm
