// Numbers, durations and dates as spreadsheets write them. Where a value reads two ways and nothing settles it,
// these throw an Error that says so; the caller adds where it stands.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/clock.h"

namespace cm::read {

// The decimal mark that a number proves: ',' for "0,7" and "1.234,5". Nothing for "12" and "1,234".
std::optional<char> decimal_mark_of(std::string_view number);
double read_decimal(std::string_view cell, std::optional<char> decimal_mark);
std::int64_t read_count(std::string_view cell, std::optional<char> decimal_mark);
// In seconds: "1:15", "00:01:15", "1m 15s", or a number of `unit` seconds each.
double read_duration(std::string_view cell, double unit, std::optional<char> decimal_mark);

enum class DateOrder { day_first, month_first };
// The order that a date proves: day first for "13/02/2026".
std::optional<DateOrder> date_order_of(std::string_view date);
// The day's midnight, UTC.
Time read_day(std::string_view cell, std::optional<DateOrder> order);

// A date, or a span back from now: "30d", "2 weeks ago". `flag` is for the error.
Time read_moment(std::string_view typed, std::string_view flag);

}  // namespace cm::read
