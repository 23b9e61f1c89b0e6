#include "text/words.h"

#include "base/strings.h"
#include "base/unicode.h"
#include "text/word_breaks.h"

namespace cm::text {
namespace {

constexpr size_t longest_word = 64;  // for search: longer ones are hashes and encoded data

enum class Class { other, letter, cjk, unspaced };

// The variation selector of an emoji is no part of the word after it.
bool is_selector(char32_t code_point) {
  return code_point >= 0xFE00 && code_point <= 0xFE0F;
}

Class take_character(std::string_view& text) {
  const char first = text.front();
  if (is_ascii(first)) {
    text.remove_prefix(1);
    return is_alphanumeric(first) ? Class::letter : Class::other;
  }
  const char32_t code_point = take_code_point(text);
  if (is_cjk(code_point)) return Class::cjk;
  if (!is_word_character(code_point) || is_selector(code_point)) return Class::other;
  return needs_dictionary(code_point) ? Class::unspaced : Class::letter;
}

bool is_letter_class(Class taken) {
  return taken == Class::letter || taken == Class::unspaced;
}

// The length of the signs at the front of `rest` that end the name of a language or its compiler: C++, F#, g++.
size_t signs_after(std::string_view word, std::string_view rest) {
  if (!is_letter(word.front()) || (word.size() > 1 && !word.starts_with("clang"))) return 0;
  if (rest.starts_with("++")) return 2;
  return rest.starts_with('#') ? 1 : 0;
}

// At the H of parseHeader and of HTTPHeader.
bool starts_hump(std::string_view word, size_t at) {
  const bool ends_acronym = is_upper(word[at - 1]) && at + 1 < word.size() && is_lower(word[at + 1]);
  return is_upper(word[at]) && (is_lower(word[at - 1]) || ends_acronym);
}

Script script_of(char32_t c) {
  if (c >= 0x3041 && c <= 0x309F) return Script::hiragana;
  if (c >= 0x30A0 && c <= 0x30FF) return Script::katakana;
  return c >= 0xAC00 && c <= 0xD7AF ? Script::hangul : Script::han;
}

// The length of punctuation at the front of `rest` that belongs inside `word`, as in 3.11, 1,000 and don't.
size_t inner_punctuation(std::string_view word, std::string_view rest) {
  const auto at = [&](size_t index) { return index < rest.size() ? rest[index] : ' '; };
  if (is_digit(word.back())) {
    if (at(0) == '.' && is_digit(at(1))) return 1;
    return at(0) == ',' && is_digit(at(1)) && is_digit(at(2)) && is_digit(at(3)) && !is_digit(at(4)) ? 1 : 0;
  }
  if (at(0) == '\'' && is_letter(at(1))) return 1;
  return rest.starts_with("’") && is_letter(at(3)) ? 3 : 0;
}

size_t spaced_word_length(std::string_view text) {
  std::string_view rest = text;
  while (!rest.empty()) {
    std::string_view after = rest;
    if (is_letter_class(take_character(after))) {
      rest = after;
    } else if (const size_t inner = inner_punctuation(text.substr(0, text.size() - rest.size()), rest)) {
      rest.remove_prefix(inner);
    } else {
      break;
    }
  }
  const size_t length = text.size() - rest.size();
  return length + signs_after(text.substr(0, length), rest);
}

Word spaced_word(std::string_view text) {
  Word word{.written = text.substr(0, spaced_word_length(text))};
  word.text = fold(word.written);
  if (contains(word.text, "’")) word.text = replace_all(word.text, "’", "'");
  if (word.text.ends_with("'s")) word.text.resize(word.text.size() - 2);
  std::erase(word.text, ',');
  return word;
}

// One character with the voicing mark that half-width and decomposed kana write apart.
Word cjk_word(std::string_view text) {
  std::string_view rest = text;
  char32_t c = take_code_point(rest);
  bool needs_folding = c >= 0xF900;
  if (std::string_view after = rest; !after.empty()) {
    const char32_t mark = take_code_point(after);
    if (mark == 0x3099 || mark == 0x309A || mark == 0xFF9E || mark == 0xFF9F) {
      rest = after;
      needs_folding = true;
    }
  }
  Word word{.written = text.substr(0, text.size() - rest.size())};
  word.text = needs_folding ? fold(word.written) : std::string(word.written);
  if (std::string_view folded = word.text; !folded.empty()) c = take_code_point(folded);
  word.script = script_of(c);
  return word;
}

bool is_attached(const Word& before, const Word& word) {
  const std::string_view gap(before.written.end(), word.written.begin());
  if (before.script != Script::spaced || word.script != Script::spaced) return gap.empty();
  return gap.size() <= 3 && gap.find_first_not_of("_-./:@") == std::string_view::npos && gap != "..." && gap != "--";
}

bool starts_part(std::string_view word, size_t at) {
  const char before = word[at - 1];
  const char here = word[at];
  const std::string_view after = word.substr(at + 1);
  // Not in iPhone, URLs or IPv6.
  if (starts_hump(word, at)) return is_lower(before) ? at > 1 : after.size() > 1 && is_lower(after[1]);
  if (is_letter(here) && is_digit(before)) return word.find_first_not_of("0123456789.,") == at;
  // A version glued to a name splits off; the digits of s3, k8s and i18n do not.
  if (!is_digit(here) || !is_letter(before) || after.find_first_not_of("0123456789.") != std::string_view::npos) {
    return false;
  }
  return at > 2 || !after.empty();
}

using Take = std::function<void(const SearchWord&)>;

void take_pairs(std::string_view run, const Take& take) {
  while (!run.empty()) {
    const std::string_view start = run;
    take_code_point(run);
    std::string_view after_pair = run;
    if (!after_pair.empty()) take_code_point(after_pair);
    take({.text = start.substr(0, start.size() - after_pair.size()), .is_cjk = true});
  }
}

void take_with_parts(std::string_view word, const Take& take) {
  if (word.size() > longest_word) return;
  take({.text = word});
  size_t start = 0;
  for (size_t at = 1; at + 1 < word.size(); ++at) {
    if (!starts_hump(word, at) || (is_upper(word[at - 1]) && at + 2 == word.size())) continue;
    take({.text = word.substr(start, at - start), .is_part = true});
    start = at;
  }
  if (start > 0) take({.text = word.substr(start), .is_part = true});
}

}  // namespace

std::vector<Word> words_of(std::string_view text) {
  std::vector<Word> words;
  words.reserve(text.size() / 4 + 1);
  const char* start = text.data();
  while (!text.empty()) {
    std::string_view rest = text;
    const Class first = take_character(rest);
    if (first == Class::other) {
      text = rest;
      continue;
    }
    Word word = first == Class::cjk ? cjk_word(text) : spaced_word(text);
    text.remove_prefix(word.written.size());
    if (word.text.empty()) continue;
    word.attached = !words.empty() && is_attached(words.back(), word);
    word.follows_backtick = word.written.data() != start && *(word.written.data() - 1) == '`';
    words.push_back(std::move(word));
  }
  return words;
}

Strings parts_of(const Word& word) {
  Strings parts;
  size_t start = 0;
  for (size_t at = 1; at < word.written.size(); ++at) {
    if (!starts_part(word.written, at)) continue;
    parts.push_back(fold(word.written.substr(start, at - start)));
    start = at;
  }
  if (start > 0) parts.push_back(fold(word.written.substr(start)));
  return parts;
}

void for_each_search_word(std::string_view text, const Take& take) {
  const char* start = text.data();
  const char* const end = start + text.size();
  Class run = Class::other;
  for (bool more = true; more;) {
    const char* here = text.data();
    more = !text.empty();
    const Class next = more ? take_character(text) : Class::other;
    if (next == run) continue;
    const std::string_view ended(start, static_cast<size_t>(here - start));
    if (run == Class::letter) take_with_parts({start, ended.size() + signs_after(ended, {here, end})}, take);
    if (run == Class::unspaced) {
      for (const auto word : dictionary_words(ended)) take({.text = word});
    }
    if (run == Class::cjk) take_pairs(ended, take);
    start = here;
    run = next;
  }
}

}  // namespace cm::text
