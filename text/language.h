// Which language a text is in, as far as its script tells.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cm::text {

enum class Language { en, ja, zh };

// Whose cues are tried on a text. Any script but kana and Han counts as English.
Language language_of(std::string_view text);
inline bool is_english(std::string_view text) {
  return language_of(text) == Language::en;
}

// The same, and it tells other scripts apart too. The Latin script gives "en".
std::string locale_by_script(std::string_view text);

// "ja" for "ja", "ja_JP" and "Japanese"; "pt-br" and "zh-tw" keep the region. Nothing if it names no listed language.
std::optional<std::string> locale_named(std::string_view name);

}  // namespace cm::text
