// Text to terms, the units by which texts are compared. Starting costs well under a millisecond. Thread safe.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/strings.h"

namespace cm::text {

enum class Script { spaced, han, katakana, hiragana, hangul };

// A word or number of a script that uses spaces, or one CJK character.
struct Word {
  std::string text;          // folded
  std::string_view written;  // points into the text
  Script script = Script::spaced;
  // Follows the word before it with no gap, or only with the punctuation of an identifier or a path.
  bool attached = false;
  bool follows_backtick = false;
};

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

// The steps of terms_of().
std::vector<Word> words_of(std::string_view text);
std::vector<Term> terms_of_words(std::span<const Word> words, Noise noise);
// Folded. "parseHTTPHeader" gives parse, http, header; "30ms" gives 30, ms. A plain word gives nothing.
Strings parts_of(const Word& word);

// These take a folded word.
std::string stem(std::string_view word);
bool is_stop_word(std::string_view word);
bool is_noise_word(std::string_view word);

}  // namespace cm::text
