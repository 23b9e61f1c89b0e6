// The half of terms.h that cuts text into words.
#include "base/strings.h"
#include "base/unicode.h"
#include "text/terms.h"

namespace cm::text {
namespace {

bool is_spaced_character(char32_t c) {
  if (c < 0x80) return is_letter(static_cast<char>(c)) || is_digit(static_cast<char>(c));
  const bool is_variation_selector = c >= 0xFE00 && c <= 0xFE0F;
  return !is_variation_selector && !is_cjk(c) && is_word_character(c);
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
    if (is_spaced_character(take_code_point(after))) {
      rest = after;
    } else if (const size_t inner = inner_punctuation(text.substr(0, text.size() - rest.size()), rest)) {
      rest.remove_prefix(inner);
    } else {
      break;
    }
  }
  const size_t length = text.size() - rest.size();
  if (!is_letter(text.front()) || (length > 1 && !text.starts_with("clang"))) return length;
  if (rest.starts_with("++")) return length + 2;
  return length + (rest.starts_with('#') ? 1 : 0);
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
  if (is_upper(here) && is_lower(before)) return at > 1;
  if (is_upper(here) && is_upper(before)) return after.size() > 1 && is_lower(after[0]) && is_lower(after[1]);
  if (is_letter(here) && is_digit(before)) return word.find_first_not_of("0123456789.,") == at;
  // A version glued to a name splits off; the digits of s3, k8s and i18n do not.
  if (!is_digit(here) || !is_letter(before) || after.find_first_not_of("0123456789.") != std::string_view::npos) {
    return false;
  }
  return at > 2 || !after.empty();
}

}  // namespace

std::vector<Word> words_of(std::string_view text) {
  std::vector<Word> words;
  words.reserve(text.size() / 4 + 1);
  const char* start = text.data();
  while (!text.empty()) {
    std::string_view rest = text;
    const char32_t c = take_code_point(rest);
    const bool cjk = c >= 0x80 && is_cjk(c);
    if (!cjk && !is_spaced_character(c)) {
      text = rest;
      continue;
    }
    Word word = cjk ? cjk_word(text) : spaced_word(text);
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

}  // namespace cm::text
