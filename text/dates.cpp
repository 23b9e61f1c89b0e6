#include "text/dates.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <memory>

#include "base/error.h"
#include "base/resources.h"
#include "base/strings.h"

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
  Strings lines = list_resource("data/search/months.txt");

  int number_of(std::string_view name) const {
    for (size_t index = 0; index < lines.size(); ++index) {
      if (contains(" " + lines[index] + " ", fmt::format(" {} ", name))) return static_cast<int>(index % 12) + 1;
    }
    return number_in(name);
  }
};

// Each form names the groups that it has: y, m, d; n and unit for an age; last.
std::vector<std::unique_ptr<RE2>> compile_forms(const Months& months) {
  const std::string month = "(?P<m>" + replace_all(join(months.lines, " "), " ", "|") + ")\\b\\.?";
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
bool may_name_a_date(const std::string& lower, const Months& months) {
  if (lower.find_first_of("0123456789") != std::string::npos || contains(lower, " ago")) return true;
  return std::ranges::any_of(months.lines, [&](const std::string& line) {
    return std::ranges::any_of(split(line, ' '), [&](std::string_view name) { return contains(lower, name); });
  });
}

std::optional<DatePhrase> find_written_date(std::string_view text, const std::string& lower, Time today) {
  static const Months months;
  if (!may_name_a_date(lower, months)) return std::nullopt;
  static const auto forms = compile_forms(months);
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
    const int month = group("m").empty() ? 0 : months.number_of(group("m"));
    int year = number_in(group("y"));
    if (!group("last").empty()) year = year_of(today) - (month >= month_of(today) ? 1 : 0);
    return DatePhrase{calendar_period(year, month, number_in(group("d")), today), rest};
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
    const auto is_letter = [&](size_t index) {
      return index < lower.size() && lower[index] >= 'a' && lower[index] <= 'z';
    };
    if (is_letter(at - 1) || is_letter(at + phrase.size())) continue;
    return DatePhrase{units_back(meaning[0], number_in(meaning[1]), today), without(text, at, phrase.size())};
  }
  return std::nullopt;
}

DateRange parse_period(std::string_view text, std::string_view option, Time today) {
  int count = 0;
  std::string unit;
  if (RE2::FullMatch(std::string(text), R"((\d{1,5})([hdw]))", &count, &unit)) {
    const Time moment = today - count * (unit == "h" ? one_hour : one_day) * (unit == "w" ? 7 : 1);
    return {moment, moment};
  }
  for (const std::string_view lead : {"", "in "}) {
    const auto found = find_date(fmt::format("{}{}", lead, text), today);
    if (found && trim(found->rest).empty()) return found->period;
  }
  if (const auto moment = parse_time(text)) return {*moment, *moment};
  fail(R"({} must be a date such as 2026-03-01, "last March" or 7d, not "{}")", option, text);
}

}  // namespace cm::text
