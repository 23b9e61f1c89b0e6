#pragma once

#include <string>
#include <string_view>

#include "base/strings.h"

namespace cm::text {

inline constexpr std::string_view redacted_mark = "[REDACTED]";

// Drops <private>…</private> and replaces secrets. All text passes through here before it is stored. Thread safe.
std::string redact(std::string_view text);

// What redact() would replace, if it is odd enough to be known without the words around it.
Strings secrets_in(std::string_view text);

// Changes when the patterns do, a user's own included.
std::string redaction_version();

// Only the first step, for a text that comes in pieces. `depth` counts the blocks that are open: they may nest, and one
// that is never closed runs to the end.
std::string without_private(std::string_view text, int& depth);

}  // namespace cm::text
