#include "text/dates.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <map>
#include <memory>

#include "base/error.h"
#include "base/resources.h"
#include "base/strings.h"
#include "base/unicode.h"

namespace cm::text {
namespace {

namespace chrono = std::chrono;

chrono::year_month_day date_of(Time time) {
  return chrono::sys_days(chrono::days(time / one_day));
}

// A month or a day beyond the last carries over.
Time start_of(int year, int month, int day = 1) {
  const auto first = chrono::year(year) / chrono::January / 1 + chrono::months(month - 1);
  return (chrono::sys_days(first).time_since_epoch().count() + day - 1) * one_day;
}

int year_of(Time time) {
  return static_cast<int>(date_of(time).year());
}

int month_of(Time time) {
  return static_cast<int>(static_cast<unsigned>(date_of(time).month()));
}

int number_in(std::string_view text) {
  return static_cast<int>(parse_integer(text).value_or(0));
}

// Zero stands for a part that was left out.
DateRange calendar_period(int year, int month, int day, Time today) {
  if (year == 0) {
    const bool is_ahead = start_of(year_of(today), month, std::max(day, 1)) > today;
    DateRange latest = calendar_period(year_of(today) - (is_ahead ? 1 : 0), month, day, today);
    latest.every_year = true;
    return latest;
  }
  if (month == 0) return {start_of(year, 1), start_of(year + 1, 1)};
  if (day == 0) return {start_of(year, month), start_of(year, month + 1)};
  return {start_of(year, month, day), start_of(year, month, day + 1)};
}

DateRange units_back(std::string_view unit, int count, Time today) {
  if (unit == "year") return calendar_period(year_of(today) - count, 0, 0, today);
  if (unit == "month") {
    return {start_of(year_of(today), month_of(today) - count), start_of(year_of(today), month_of(today) - count + 1)};
  }
  const Time day = today / one_day;
  if (unit == "day") return {(day - count) * one_day, (day - count + 1) * one_day};
  const Time monday = day - (day + 3) % 7 - Time{7} * count;  // 1970 began on a Thursday
  return {monday * one_day, (monday + 7) * one_day};
}

struct Months {
  Strings english;
  std::map<std::string, int> numbers;  // by every name, and by the number itself

  Months() {
    for (const auto& line : list_resource("data/words/months.txt")) {
      const auto names = split(line, ' ');
      const auto bar = std::ranges::find(names, std::string_view("|"));
      if (bar != names.begin()) english.insert(english.end(), names.begin() + 1, bar);
      for (const auto name : names) numbers.emplace(fold(name), number_in(names.front()));
    }
  }

  int number_of(const std::string& name) const { return numbers.contains(name) ? numbers.at(name) : number_in(name); }
};

const Months& months() {
  static const Months loaded;
  return loaded;
}

std::optional<Time> day_at(int year, int month, int day) {
  return parse_time(fmt::format("{:04}-{:02}-{:02}", year < 100 ? 2000 + year : year, month, day));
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
  return found && months().numbers.contains(name) ? day_at(year, months().numbers.at(name), day) : std::nullopt;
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

// Each form names the groups that it has: y, m, d; n and unit for an age; last.
std::vector<std::unique_ptr<RE2>> compile_forms() {
  const std::string month = "(?P<m>" + join(months().english, "|") + ")\\b\\.?";
  const std::string day = R"((?P<d>[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?\b)";
  const std::string year = R"((?P<y>(?:19|20)\d\d))";
  const Strings forms{
      "\\b" + year + R"([-/](?P<m>0[1-9]|1[0-2])(?:[-/](?P<d>[12]\d|3[01]|0[1-9]))?\b)",
      "(?:" + year + R"(年)?(?P<m>1[0-2]|[1-9])月(?:(?P<d>[12]\d|3[01]|[1-9])日)?)",
      "\\b" + day + " (?:of )?" + month + "(?:,? ?" + year + "\\b)?",
      "\\b" + month + " " + day + "(?:,? ?" + year + "\\b)?",
      "\\b" + month + ",? (?:of )?" + year + "\\b",
      "\\b(?:(?P<last>last)|in|during|this|early|late|mid|of|from|since)[ -]" + month,
      R"(\b(?P<n>\d{1,3}|a|one|two|three|four|five|six) (?P<unit>day|week|month|year)s? ago\b)",
      "\\b(?:in|during|of|from|since) " + year + "\\b",
  };
  std::vector<std::unique_ptr<RE2>> compiled;
  for (const auto& form : forms) compiled.push_back(std::make_unique<RE2>(form));
  return compiled;
}

int count_in(std::string_view word) {
  constexpr auto words = std::to_array<std::string_view>({"a", "one", "two", "three", "four", "five", "six"});
  const auto* found = std::find(words.begin(), words.end(), word);
  return found == words.end() ? number_in(word) : std::max(1, static_cast<int>(found - words.begin()));
}

std::string without(std::string_view text, size_t at, size_t size) {
  return fmt::format("{} {}", text.substr(0, at), text.substr(at + size));
}

// Compiling the forms takes a millisecond, which most queries are spared.
bool may_name_a_date(const std::string& lower) {
  if (lower.find_first_of("0123456789") != std::string::npos || contains(lower, " ago")) return true;
  return std::ranges::any_of(months().english, [&](const std::string& name) { return contains(lower, name); });
}

std::optional<DatePhrase> find_written_date(std::string_view text, const std::string& lower, Time today) {
  if (!may_name_a_date(lower)) return std::nullopt;
  static const auto forms = compile_forms();
  for (const auto& form : forms) {
    std::array<re2::StringPiece, 4> groups;
    if (!form->Match(lower, 0, lower.size(), RE2::UNANCHORED, groups.data(), form->NumberOfCapturingGroups() + 1))
      continue;
    const auto group = [&](const std::string& name) {
      const auto found = form->NamedCapturingGroups().find(name);
      return found == form->NamedCapturingGroups().end() ? ""
                                                         : std::string(groups.at(static_cast<size_t>(found->second)));
    };
    const std::string rest = without(text, static_cast<size_t>(groups[0].data() - lower.data()), groups[0].size());
    if (!group("unit").empty()) return DatePhrase{units_back(group("unit"), count_in(group("n")), today), rest};
    const int month = months().number_of(group("m"));
    int year = number_in(group("y"));
    if (!group("last").empty()) year = year_of(today) - (month >= month_of(today) ? 1 : 0);
    const int day = number_in(group("d"));
    if (day != 0 && !day_at(year, month, day)) continue;
    return DatePhrase{calendar_period(year, month, day, today), rest};
  }
  return std::nullopt;
}

}  // namespace

Time DateRange::distance_to(Time first, Time last) const {
  constexpr Time one_year = 365 * one_day + 6 * one_hour;
  const Time shift = every_year && last < since ? (since - last + one_year / 2) / one_year * one_year : 0;
  if (first + shift >= until) return first + shift - until + 1;
  return std::min<Time>(last + shift - since, 0);
}

std::optional<DatePhrase> find_date(std::string_view text, Time today) {
  const std::string lower = ascii_lower(text);
  if (auto written = find_written_date(text, lower, today)) return written;
  static const Strings phrases = list_resource("data/search/relative_dates.txt");
  for (const auto& line : phrases) {
    const auto sides = split(line, '=');
    const auto meaning = split(trim(sides.back()), ' ');
    const std::string_view phrase = trim(sides.front());
    const size_t at = lower.find(phrase);
    if (at == std::string::npos || meaning.size() != 2) continue;
    const auto is_letter = [&](size_t index) { return index < lower.size() && is_lower(lower[index]); };
    if (is_letter(at - 1) || is_letter(at + phrase.size())) continue;
    return DatePhrase{units_back(meaning[0], number_in(meaning[1]), today), without(text, at, phrase.size())};
  }
  return std::nullopt;
}

DateRange parse_period(std::string_view text, std::string_view option, Time today) {
  // "3 days ago" means that whole day, as "yesterday" does.
  static const RE2 age(R"((\d{1,5})[ .]?(h|hours?|d|days?|w|weeks?|mo?|months?|y|years?)(?:[ .]ago)?)");
  const std::map<char, Time> units{
      {'h', one_hour}, {'d', one_day}, {'w', 7 * one_day}, {'m', 30 * one_day}, {'y', 365 * one_day}};
  const std::string lower = ascii_lower(trim(text));
  Time count = 0;
  std::string unit;
  if (RE2::FullMatch(lower, age, &count, &unit)) {
    const Time moment = today - count * units.at(unit.front());
    return unit.front() == 'd' && lower.ends_with("ago") ? units_back("day", 0, moment) : DateRange{moment, moment};
  }
  for (const std::string_view lead : {"", "in "}) {
    const auto found = find_date(fmt::format("{}{}", lead, text), today);
    if (found && trim(found->rest).empty()) return found->period;
  }
  if (const auto moment = parse_time(text)) return {*moment, *moment};
  fail(R"({} must be a date such as 2026-03-01, "last March" or 7d, not "{}")", option, text);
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

}  // namespace cm::text
