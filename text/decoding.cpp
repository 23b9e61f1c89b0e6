#include "text/decoding.h"

#include <algorithm>

#include "base/error.h"
#include "base/strings.h"
#include "base/unicode.h"

namespace cm::text {
namespace {

// Images, archives and programs have a NUL this early.
constexpr size_t signature_bytes = 16;

bool is_utf16(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

bool has_only_cr_line_ends(std::string_view text) {
  return text.find('\n') == std::string_view::npos && text.find('\r') != std::string_view::npos;
}

// A path is the standard library's one converter that is not deprecated. With iconv, a static or bundled glibc would
// look for its modules where the system that built it keeps them.
std::string from_utf16(const Path& file, std::string_view bytes) {
  const size_t high = bytes.starts_with('\xFE') ? 0 : 1;
  std::u16string units;
  for (size_t at = 2; at + 1 < bytes.size(); at += 2) {
    units += static_cast<char16_t>(static_cast<unsigned char>(bytes[at + high]) * 256U +
                                   static_cast<unsigned char>(bytes[at + 1 - high]));
  }
  if (bytes.size() % 2 != 0) fail("{} is UTF-16 that is cut off", file.string());
  try {
    return Path(units).string();
  } catch (const std::runtime_error& /*error*/) {
    fail("{} is UTF-16 that is damaged", file.string());
  }
}

}  // namespace

std::string decode(const Path& file, std::string bytes) {
  if (is_utf16(bytes)) bytes = from_utf16(file, bytes);
  if (bytes.find('\0') < signature_bytes) fail("{} is not a text file in UTF-8 or UTF-16", file.string());
  if (has_only_cr_line_ends(bytes)) std::ranges::replace(bytes, '\r', '\n');
  return bytes;
}

std::string read_text_file(const Path& file) {
  const std::string text = decode(file, read_file(file));
  size_t number = 0;
  for (const auto line : split_lines(text)) {
    ++number;
    if (!is_valid_utf8(line) || !is_editable_text(line))
      fail("{}:{}: this line is not UTF-8 text; save the file as UTF-8", file.string(), number);
  }
  return std::string(without_bom(text));
}

bool is_editable_text(std::string_view bytes) {
  return !is_utf16(bytes) && bytes.find('\0') == std::string_view::npos;
}

void require_editable_text(const Path& file, std::string_view bytes) {
  if (!is_editable_text(bytes)) fail("{} is UTF-16 or binary, so it was left alone; save it as UTF-8", file.string());
  if (has_only_cr_line_ends(bytes))
    fail("{}'s lines end in a lone CR, so it was left alone; save it with LF or CRLF", file.string());
}

}  // namespace cm::text
