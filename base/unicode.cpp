#include "base/unicode.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "base/strings.h"

namespace cm {
namespace {

constexpr char32_t replacement_character = 0xFFFD;

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

}  // namespace

char32_t take_code_point(std::string_view& text) {
  utf8proc_int32_t code_point = static_cast<unsigned char>(text.front());
  utf8proc_ssize_t length = 1;
  if (code_point >= 0x80) length = utf8proc_iterate(bytes_of(text), std::ssize(text), &code_point);
  text.remove_prefix(length > 0 ? static_cast<size_t>(length) : 1);
  return length > 0 ? static_cast<char32_t>(code_point) : replacement_character;
}

void append_utf8(std::string& text, char32_t code_point) {
  std::array<utf8proc_uint8_t, 4> buffer{};
  const auto length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(code_point), buffer.data());
  text.append(reinterpret_cast<const char*>(buffer.data()), static_cast<size_t>(length));
}

bool is_valid_utf8(std::string_view text) {
  while (!text.empty()) {
    const size_t before = text.size();
    if (take_code_point(text) == replacement_character && before - text.size() == 1) return false;
  }
  return true;
}

std::string to_valid_utf8(std::string_view text) {
  if (is_valid_utf8(text)) return std::string(text);
  std::string valid;
  while (!text.empty()) append_utf8(valid, take_code_point(text));
  return valid;
}

std::string fold(std::string_view text) {
  if (is_all_ascii(text)) return ascii_lower(text);
  const std::string valid = to_valid_utf8(text);
  utf8proc_uint8_t* mapped = nullptr;
  const auto options = static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT |
                                                      UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
  const auto length = utf8proc_map(bytes_of(valid), std::ssize(valid), &mapped, options);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
  if (length < 0) return ascii_lower(valid);
  return {reinterpret_cast<const char*>(mapped), static_cast<size_t>(length)};
}

bool is_cjk(char32_t code_point) {
  const auto within = [&](char32_t first, char32_t last) { return code_point >= first && code_point <= last; };
  return code_point == 0x3005 || within(0x3041, 0x30FA) || within(0x30FC, 0x30FF) || within(0x3400, 0x9FFF) ||
         within(0xAC00, 0xD7AF) || within(0xF900, 0xFAFF) || within(0xFF66, 0xFF9F) || within(0x20000, 0x323AF);
}

bool is_word_character(char32_t code_point) {
  const auto category = utf8proc_category(static_cast<utf8proc_int32_t>(code_point));
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
}

std::string shorten(std::string_view text, size_t max_bytes) {
  constexpr std::string_view ellipsis = "…";
  if (text.size() <= max_bytes) return std::string(text);
  if (max_bytes < ellipsis.size()) return {};
  size_t end = max_bytes - ellipsis.size();
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) --end;
  return std::string(trim_right(text.substr(0, end))).append(ellipsis);
}

int estimate_tokens(std::string_view text) {
  int quarters = 0;
  while (!text.empty()) quarters += take_code_point(text) < 0x80 ? 1 : 4;
  return (quarters + 3) / 4;
}

}  // namespace cm
