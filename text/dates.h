// Dates as people write them in a query, a filter or a spreadsheet.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/clock.h"

namespace cm::text {

// In UTC. `until` is the first moment after it.
struct DateRange {
  Time since = 0;
  Time until = 0;
  bool every_year = false;  // no year was given: this is the latest, and earlier years count too

  // How far the period lies before (positive) or after (negative) a span of time; 0 if they overlap.
  Time distance_to(Time first, Time last) const;
};

struct DatePhrase {
  DateRange period;
  std::string rest;  // the text without the phrase
};

// "2026-03-01", "on 8 May 2023", "in March", "last March", "yesterday", "3 weeks ago", "2026年3月".
std::optional<DatePhrase> find_date(std::string_view text, Time today);

// The whole text as a date, a time, or an age such as "7d" or "2 weeks". Throws, naming `option`, if it is none of
// these.
DateRange parse_period(std::string_view text, std::string_view option, Time today);

enum class DateOrder { day_first, month_first };
// The order that a cell proves: day first for "13/02/2026".
std::optional<DateOrder> date_order_of(std::string_view date);
// The day's midnight, UTC. Throws if the cell is no date, or reads two ways and `order` does not settle it.
Time read_day(std::string_view cell, std::optional<DateOrder> order);

}  // namespace cm::text
