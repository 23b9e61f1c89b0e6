// Text to terms, the units by which texts are compared. Starting costs well under a millisecond. Thread safe.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/strings.h"
#include "text/words.h"

namespace cm::text {

struct Term {
  std::string text;
  size_t first = 0;  // the words that it came from
  size_t last = 0;
  bool is_compound = false;  // a whole identifier or path, whose parts are terms too
};

// Generic words such as "system" and "モデル" say nothing about a topic, but may be what a search is for.
enum class Noise { drop, keep };

// In order, with repeats: stems without stop words, identifiers and paths both whole and in parts, and bigrams of
// Han, katakana and Hangul (a character that stands alone is its own term). Hiragana is taken for grammar.
Strings terms_of(std::string_view text, Noise noise = Noise::drop);

std::vector<Term> terms_of_words(std::span<const Word> words, Noise noise);

// These take a folded word.
std::string stem(std::string_view word);
bool is_stop_word(std::string_view word);
bool is_noise_word(std::string_view word);

}  // namespace cm::text
