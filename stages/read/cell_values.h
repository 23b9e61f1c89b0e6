// Numbers and durations as spreadsheets write them. Where a value reads two ways and nothing settles it,
// these throw an Error that says so; the caller adds where it stands.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace cm::read {

// The decimal mark that a number proves: ',' for "0,7" and "1.234,5". Nothing for "12" and "1,234".
std::optional<char> decimal_mark_of(std::string_view number);
double read_decimal(std::string_view cell, std::optional<char> decimal_mark);
std::int64_t read_count(std::string_view cell, std::optional<char> decimal_mark);
// In seconds: "1:15", "00:01:15", "1m 15s", or a number of `unit` seconds each.
double read_duration(std::string_view cell, double unit, std::optional<char> decimal_mark);

}  // namespace cm::read
