#include "text/decoding.h"

#include <iconv.h>

#include "base/error.h"
#include "base/strings.h"
#include "base/unicode.h"

namespace cm::text {
namespace {

std::optional<std::string> to_utf8(std::string bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string text(bytes.size() * 3, '\0');
  char* in = bytes.data();
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  text.resize(text.size() - out_left);
  return in_left == 0 ? std::optional(text) : std::nullopt;
}

// Whether more of its non-ASCII bytes make UTF-8 than do not.
bool is_mostly_utf8(std::string_view text) {
  std::int64_t balance = 0;
  while (!text.empty()) {
    const size_t before = text.size();
    if (take_code_point(text) >= 0x80) balance += before - text.size() > 1 ? 1 : -1;
  }
  return balance >= 0;
}

}  // namespace

std::string read_text_file(const Path& file) {
  const std::string bytes = read_file(file);
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    if (auto text = to_utf8(bytes.substr(2), bytes.starts_with('\xFF') ? "UTF-16LE" : "UTF-16BE")) return *text;
  }
  if (bytes.find('\0') != std::string::npos) fail("{} is not a text file", file.string());
  if (!is_mostly_utf8(bytes)) {
    warn(fmt::format("{} is not UTF-8, and is read as Windows-1252", file.string()));
    if (auto text = to_utf8(bytes, "CP1252")) return *text;
  }
  return to_valid_utf8(without_bom(bytes));
}

}  // namespace cm::text
