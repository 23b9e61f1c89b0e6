#pragma once

#include <string>
#include <string_view>

namespace cm::text {

inline constexpr std::string_view redacted_mark = "[REDACTED]";

// Drops <private>…</private> and replaces secrets. All text passes through here before it is stored. Thread safe.
std::string redact(std::string_view text);

// Whether a line might hold a credential or a personal detail, and so must be seen by a person before it is published.
bool may_be_sensitive(std::string_view line);

// Only the first step, for a text that comes in pieces. `depth` counts the blocks that are open: they may nest, and one
// that is never closed runs to the end.
std::string without_private(std::string_view text, int& depth);

}  // namespace cm::text
