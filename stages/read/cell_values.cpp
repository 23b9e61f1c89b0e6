#include "stages/read/cell_values.h"

#include <re2/re2.h>

#include <cmath>
#include <map>

#include "base/error.h"
#include "base/resources.h"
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

std::optional<Time> day_at(int year, int month, int day) {
  return parse_time(fmt::format("{:04}-{:02}-{:02}", year < 100 ? 2000 + year : year, month, day));
}

std::optional<int> month_named(const std::string& word) {
  static const auto months = [] {
    std::map<std::string, int> result;
    for (const auto& line : list_resource("data/notes/months.txt")) {
      const auto names = split(line, ' ');
      for (const auto name : names) result.emplace(fold(name), parse_integer(names.front()).value_or(0));
    }
    return result;
  }();
  const auto found = months.find(word);
  return found == months.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Time> day_with_month_name(const std::string& text) {
  static const RE2 day_first(R"((?:^|\s)(\d{1,2})(?:st|nd|rd|th)?[ ./-]*(\pL+)[ .,/-]+(\d{4}|\d\d)\b)");
  static const RE2 month_first(R"((\pL+)[ ./-]+(\d{1,2})(?:st|nd|rd|th)?[ ,/-]+(\d{4}|\d\d)\b)");
  static const RE2 month_alone(R"((\pL+)[ .,/-]+(\d{4}))");
  int day = 1;
  int year = 0;
  std::string name;
  const bool found = RE2::PartialMatch(text, day_first, &day, &name, &year) ||
                     RE2::PartialMatch(text, month_first, &name, &day, &year) ||
                     RE2::FullMatch(text, month_alone, &name, &year);
  return found && month_named(name) ? day_at(year, *month_named(name), day) : std::nullopt;
}

// A spreadsheet's serial day, or seconds or milliseconds since 1970.
std::optional<Time> day_from_number(const std::string& text) {
  constexpr double serial_of_1970 = 25569;
  const double number = parse_number(replace_all(text, ",", ".")).value_or(0);
  double days = 0;
  if (number > 30'000 && number < 80'000) days = number - serial_of_1970;
  if (number > 5e8 && number < 5e9) days = number * one_second / one_day;
  if (number > 5e11 && number < 5e12) days = number / one_day;
  return days > 0 ? std::optional(static_cast<Time>(days) * one_day) : std::nullopt;
}

struct ShortDate {
  int first = 0;
  int second = 0;
  int year = 0;
  std::string separator;
};

std::optional<ShortDate> short_date(std::string_view text) {
  static const RE2 pattern(R"(^(\d{1,2})([./-]) ?(\d{1,2})[./-] ?(\d{4}|\d\d)(?:[ ,t]|$))");
  ShortDate date;
  if (!RE2::PartialMatch(fold(text), pattern, &date.first, &date.separator, &date.second, &date.year))
    return std::nullopt;
  return date;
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

std::optional<DateOrder> date_order_of(std::string_view date) {
  const auto parts = short_date(date);
  if (parts && parts->second > 12) return DateOrder::month_first;
  if (parts && (parts->first > 12 || parts->separator == ".")) return DateOrder::day_first;
  return std::nullopt;
}

Time read_day(std::string_view cell, std::optional<DateOrder> order) {
  static const RE2 year_first(R"(^(\d{4}) ?[./年-] ?(\d{1,2})(?: ?[./月-] ?(\d{1,2})(?:\D|$)|月?$))");
  static const RE2 packed(R"((20\d\d)(\d\d)(\d\d)(?:t.*)?)");
  const std::string text = fold(cell);
  std::optional<Time> result;
  int year = 0;
  int month = 0;
  std::string day;
  if (RE2::PartialMatch(text, year_first, &year, &month, &day) || RE2::FullMatch(text, packed, &year, &month, &day)) {
    result = day_at(year, month, static_cast<int>(parse_integer(day).value_or(1)));
  } else if (const auto parts = short_date(cell)) {
    if (!order && parts->first != parts->second) {
      fail("\"{}\" could have the day or the month first; say which with --dates dmy or --dates mdy", cell);
    }
    result = order == DateOrder::day_first ? day_at(parts->year, parts->second, parts->first)
                                           : day_at(parts->year, parts->first, parts->second);
  } else {
    result = day_with_month_name(text);
    if (!result) result = day_from_number(text);
  }
  if (!result) fail("\"{}\" is not a date, or not in the order of the other dates", cell);
  return *result;
}

Time read_moment(std::string_view typed, std::string_view flag) {
  if (const auto time = parse_time(typed)) return *time;
  static const RE2 span(R"((\d{1,5})[ .]?(h|hours?|d|days?|w|weeks?|mo?|months?|y|years?)(?:[ .]ago)?)");
  const std::map<char, Time> units{
      {'h', one_hour}, {'d', one_day}, {'w', 7 * one_day}, {'m', 30 * one_day}, {'y', 365 * one_day}};
  const std::string text = ascii_lower(trim(typed));
  if (text == "yesterday") return now() - one_day;
  if (text == "today") return now() / one_day * one_day;
  Time count = 0;
  std::string unit;
  if (!RE2::FullMatch(text, span, &count, &unit)) {
    fail("{} must be a date such as 2026-03-01 or a span such as 30d or \"2 weeks\", not \"{}\"", flag, typed);
  }
  return now() - count * units.at(unit.front());
}

}  // namespace cm::read
