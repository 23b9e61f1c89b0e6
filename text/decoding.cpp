#include "text/decoding.h"

#include <iconv.h>

#include <algorithm>
#include <cerrno>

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

std::string from_utf16(const Path& file, std::string bytes) {
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    fail("cannot read {} as UTF-16: {}", file.string(), errno_text(errno));
  std::string text(bytes.size() * 2, '\0');
  char* in = bytes.data();
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left > 0) fail("{} is UTF-16 that is damaged at byte {}", file.string(), bytes.size() - in_left);
  text.resize(text.size() - out_left);
  return text;
}

}  // namespace

std::string decode(const Path& file, std::string bytes) {
  if (is_utf16(bytes)) bytes = from_utf16(file, std::move(bytes));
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
