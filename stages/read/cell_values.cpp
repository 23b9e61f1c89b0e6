#include "stages/read/cell_values.h"

#include <re2/re2.h>

#include <cmath>

#include "base/error.h"
#include "base/strings.h"
#include "base/unicode.h"

namespace cm::read {
namespace {

// Without the spaces and apostrophes that group digits.
std::string compact(std::string_view number) {
  static const RE2 grouping("[\\s'’%]");
  std::string text = fold(number);
  RE2::GlobalReplace(&text, grouping, "");
  return text;
}

bool could_be_grouped(const std::string& number) {
  static const RE2 grouped(R"([1-9]\d{0,2}[.,]\d{3})");
  return RE2::FullMatch(number, grouped);
}

}  // namespace

std::optional<char> decimal_mark_of(std::string_view number) {
  const std::string text = compact(number);
  const size_t last = text.find_last_of(".,");
  if (last == std::string::npos || could_be_grouped(text)) return std::nullopt;
  const bool is_repeated = text.find(text[last]) != last;
  return is_repeated == (text[last] == '.') ? ',' : '.';
}

double read_decimal(std::string_view cell, std::optional<char> decimal_mark) {
  const std::string text = compact(cell);
  if (const auto own = decimal_mark_of(cell)) decimal_mark = own;
  if (!decimal_mark && could_be_grouped(text)) {
    fail("\"{}\" could have a decimal mark or a thousands mark; say which with --decimal comma or --decimal point",
         cell);
  }
  static const RE2 with_point(R"(\+?(?:\d*|\d{1,3}(?:,\d{2,3})*,\d{3})(?:\.\d*)?(?:e[+-]?\d+)?)");
  std::string pointed = text;
  for (char& character : pointed) {
    if (decimal_mark == ',' && (character == ',' || character == '.')) character = character == ',' ? '.' : ',';
  }
  const auto value = parse_number(replace_all(pointed.substr(pointed.starts_with('+') ? 1 : 0), ",", ""));
  if (!value || *value > 1e15 || !RE2::FullMatch(pointed, with_point))
    fail("\"{}\" is not a number of 0 or more", cell);
  return *value;
}

std::int64_t read_count(std::string_view cell, std::optional<char> decimal_mark) {
  // A count has no fraction, so its one mark groups thousands. Only in "120.000" could it be the decimal mark.
  const std::string text = compact(cell);
  if (could_be_grouped(text) && !(decimal_mark && text.ends_with("000")))
    decimal_mark = contains(text, ",") ? '.' : ',';
  const double value = read_decimal(cell, decimal_mark);
  if (value != std::floor(value) || contains(cell, "%")) fail("\"{}\" is not a whole number", cell);
  return static_cast<std::int64_t>(value);
}

double read_duration(std::string_view cell, double unit, std::optional<char> decimal_mark) {
  static const RE2 clock(R"((?:(\d+):)?(\d+):(\d\d(?:[.,]\d+)?))");
  static const RE2 spelt(R"((?:([\d.,]+)(?:h|hrs?|hours?|時間))?(?:([\d.,]+)(?:m|mins?|minutes?|分))?)"
                         R"((?:([\d.,]+)(?:s|secs?|seconds?|秒))?(?:([\d.,]+)ms)?)");
  const std::string text = compact(cell);
  std::string hours;
  std::string minutes;
  std::string seconds;
  std::string milliseconds;
  if (!RE2::FullMatch(text, clock, &hours, &minutes, &seconds) &&
      !RE2::FullMatch(text, spelt, &hours, &minutes, &seconds, &milliseconds)) {
    return read_decimal(cell, decimal_mark) * unit;
  }
  const auto part = [&](const std::string& number) { return number.empty() ? 0 : read_decimal(number, decimal_mark); };
  return part(hours) * 3600 + part(minutes) * 60 + part(seconds) + part(milliseconds) / 1000;
}

}  // namespace cm::read
