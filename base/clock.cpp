#include "base/clock.h"

#include <fmt/format.h>

#include <chrono>
#include <ctime>

#include "base/strings.h"

namespace cm {
namespace {

bool starts_with_digit(std::string_view text) {
  return !text.empty() && is_digit(text.front());
}

// Takes one optional separator and exactly `count` digits; -1 if they are not there.
int take_field(std::string_view& text, std::string_view separators, int count) {
  if (!text.empty() && separators.find(text.front()) != std::string_view::npos) text.remove_prefix(1);
  int value = 0;
  for (; count > 0; --count, text.remove_prefix(1)) {
    if (!starts_with_digit(text)) return -1;
    value = value * 10 + (text.front() - '0');
  }
  return value;
}

Time take_milliseconds(std::string_view& text) {
  if (!text.starts_with('.')) return 0;
  text.remove_prefix(1);
  Time milliseconds = 0;
  for (Time unit = 100; starts_with_digit(text); unit /= 10, text.remove_prefix(1)) {
    milliseconds += unit * (text.front() - '0');
  }
  return milliseconds;
}

std::optional<Time> parse_zone(std::string_view text) {
  if (text.empty() || text == "Z" || text == "z") return 0;
  const Time sign = text.starts_with('-') ? -1 : 1;
  const int hours = take_field(text, "+-", 2);
  const int minutes = text.empty() ? 0 : take_field(text, ":", 2);
  if (hours < 0 || minutes < 0 || !text.empty()) return std::nullopt;
  return sign * (hours * one_hour + minutes * one_minute);
}

}  // namespace

Time now() {
  using namespace std::chrono;
  return duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
}

std::optional<Time> parse_time(std::string_view text) {
  const int year = take_field(text, "", 4);
  const int month = take_field(text, "-", 2);
  const int day = take_field(text, "-", 2);
  if (year < 0 || month < 0 || day < 0) return std::nullopt;
  const auto date = std::chrono::year(year) / month / day;
  if (!date.ok()) return std::nullopt;
  const Time midnight = std::chrono::sys_days(date).time_since_epoch().count() * one_day;
  if (text.empty()) return midnight;

  const int hours = take_field(text, "Tt ", 2);
  const int minutes = take_field(text, ":", 2);
  const int seconds = text.starts_with(':') ? take_field(text, ":", 2) : 0;
  const Time milliseconds = take_milliseconds(text);
  const auto zone = parse_zone(text);
  if (hours < 0 || hours > 24 || minutes < 0 || minutes > 59 || seconds < 0 || seconds > 60 || !zone) {
    return std::nullopt;
  }
  return midnight + hours * one_hour + minutes * one_minute + seconds * one_second + milliseconds - *zone;
}

std::string format_time(Time time) {
  const std::time_t seconds = time / one_second;
  std::tm parts{};
  gmtime_r(&seconds, &parts);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday,
                     parts.tm_hour, parts.tm_min, parts.tm_sec);
}

std::string format_date(Time time) {
  return format_time(time).substr(0, 10);
}

}  // namespace cm
