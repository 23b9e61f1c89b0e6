// Text as search sees it. Unlike the gate's terms, these keep every word that someone might look for.
#pragma once

#include <bitset>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/strings.h"
#include "text/words.h"

namespace cm::text {

// Raise it when any text gives other terms than before: each store then builds its index again.
inline constexpr int search_terms_version = 2;

// Whether a folded word looks like a commit's hash, or the start of one. Such a word is not stemmed.
bool may_be_hash(std::string_view word);

// The Chinese character that a term starts with, or nothing. One alone carries meaning, which a kana does not.
std::string_view leading_han(std::string_view term);

// Remembers its answers: keep one for a batch. For one thread.
class SearchAnalyser {
 public:
  SearchAnalyser();

  // Folded, without accents and stemmed. Empty for a stop word. Valid until the next call.
  const std::string& term_of(std::string_view word);
  // In order, with repeats and without stop words.
  Strings terms(std::string_view text);
  // Such as "bought" for "buy".
  Strings irregular_forms_of(std::string_view term);

 private:
  std::string stem(const std::string& word);

  WordCache known_;
  std::unordered_map<std::string_view, std::string_view> base_forms_;  // empty for a stop word
};

// Rules out most texts by how their words start, which spares stemming a thousand memories.
class WordStarts {
 public:
  // Takes a search term, or a word that a stemmer would not bring to it, such as "bought".
  void add(std::string_view term);

  bool may_be_in(std::string_view text) const;
  bool may_start(std::string_view word) const;

 private:
  static constexpr size_t slots = 8192;

  std::bitset<slots> starts_;
};

}  // namespace cm::text
