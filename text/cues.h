// The named patterns under data/cues/. docs/extraction.md describes the format.
//
// Each name is one RE2 program, compiled when first asked for. Most clauses are settled by a few names, and a text
// pays only for the patterns of its own language.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/strings.h"

namespace cm::text {

enum class Language { en, ja, zh };

// Whose cues are tried on a text. Any script but kana and Han counts as English.
Language language_of(std::string_view text);
inline bool is_english(std::string_view text) {
  return language_of(text) == Language::en;
}

// Whether any pattern of that name matches. Case is ignored, except inside (?-i:…).
bool has_cue(std::string_view name, std::string_view text);

// The first match, and its groups. All point into `text`; a group that took no part is empty.
struct CueMatch {
  std::string_view whole;
  std::vector<std::string_view> groups;

  // Each pattern of a name has groups of its own, so this is how to get "the" group.
  std::string_view first_group() const;
};
std::optional<CueMatch> find_cue(std::string_view name, std::string_view text);

// Applies each `pattern => replacement` of that name once, in order.
std::string rewrite_by_cues(std::string_view name, std::string text);

}  // namespace cm::text
