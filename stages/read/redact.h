#pragma once

#include <string>
#include <string_view>

namespace cm {

inline constexpr std::string_view redacted_mark = "[REDACTED]";

// Drops <private>…</private> and replaces secrets. All text passes through here before it is stored. Thread safe.
std::string redact(std::string_view text);

}  // namespace cm
