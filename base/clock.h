#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cm {

// Milliseconds since 1970, UTC. Zero means unknown.
using Time = std::int64_t;

inline constexpr Time one_second = 1000;
inline constexpr Time one_minute = 60 * one_second;
inline constexpr Time one_hour = 60 * one_minute;
inline constexpr Time one_day = 24 * one_hour;

Time now();

// ISO 8601: a date, or a date and time with optional fraction and zone. No zone means UTC.
std::optional<Time> parse_time(std::string_view text);

std::string format_time(Time time);  // 2026-03-01T09:30:00Z
std::string format_date(Time time);  // 2026-03-01

}  // namespace cm
