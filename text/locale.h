#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cm::text {

// "ja" for "ja", "ja_JP" and "Japanese"; "pt-br" and "zh-tw" keep the region. Nothing if it names no listed language.
std::optional<std::string> locale_named(std::string_view name);

// By the script of most of the words. The Latin script gives "en".
std::string locale_by_script(std::string_view text);

}  // namespace cm::text
