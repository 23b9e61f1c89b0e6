#pragma once

#include <optional>
#include <string_view>

namespace cm::text {

// The part of `text` that `quote` copies, as whole words. Case, spacing, the shape of quotation marks, backticks and
// punctuation at the quote's ends may differ; no word may.
std::optional<std::string_view> find_quote(std::string_view text, std::string_view quote);

}  // namespace cm::text
