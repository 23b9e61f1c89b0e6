// Byte-level string helpers. They are safe on UTF-8 but know only ASCII; unicode.h has the rest.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cm {

using Strings = std::vector<std::string>;

inline constexpr std::string_view utf8_bom = "\xEF\xBB\xBF";

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}
constexpr bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}
constexpr bool is_lower(char c) {
  return c >= 'a' && c <= 'z';
}
constexpr bool is_letter(char c) {
  return is_upper(c) || is_lower(c);
}
constexpr bool is_alphanumeric(char c) {
  return is_letter(c) || is_digit(c);
}
constexpr bool is_wordy(char c) {
  return is_alphanumeric(c) || c == '_';
}
constexpr bool is_ascii(char c) {
  return static_cast<unsigned char>(c) < 0x80;
}
bool is_all_ascii(std::string_view text);

std::string_view trim(std::string_view text);
std::string_view trim_right(std::string_view text);
std::string_view without_bom(std::string_view text);
std::string_view without_full_stop(std::string_view text);
bool contains(std::string_view text, std::string_view part);
bool contains(const Strings& list, std::string_view item);
void add_once(Strings& list, std::string_view item);

// The views point into `text`.
std::vector<std::string_view> split(std::string_view text, char separator);
// Lines without their LF or CRLF. A final line end starts no further line.
std::vector<std::string_view> split_lines(std::string_view text);

std::string join(const Strings& parts, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::string ascii_lower(std::string_view text);
// In lower case, without ASCII's spaces and marks.
std::string letters_of(std::string_view text);
std::string capitalised(std::string text);

// Trims, and turns each run of white space or control characters into one space.
std::string one_line(std::string_view text);

// Both take the whole text or nothing.
std::optional<std::int64_t> parse_integer(std::string_view text);
std::optional<double> parse_number(std::string_view text);

// "1 source", "2 sources", "2 memories".
std::string count_of(std::int64_t count, std::string_view noun);

}  // namespace cm
