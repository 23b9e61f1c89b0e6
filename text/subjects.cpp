#include "text/subjects.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>
#include <unordered_set>

#include "base/resources.h"
#include "text/terms.h"

namespace cm::text {

std::string subject_key(std::string_view name) {
  std::string joined;
  for (const auto& word : words_of(name)) joined += word.text;
  return stem(joined);
}

bool is_everyday_word(std::string_view word) {
  static const auto stems = [] {
    std::unordered_set<std::string> all;
    for (const auto* list :
         {"data/words/everyday.txt", "data/search/common_words.txt", "data/search/programming_words.txt"}) {
      for (const auto& listed : word_resource(list)) all.insert(stem(listed));
    }
    return all;
  }();
  return is_stop_word(word) || is_noise_word(word) || stems.contains(stem(word));
}

bool names_a_subject(std::string_view text) {
  return std::ranges::any_of(words_of(text), [](const Word& word) {
    return word.script != Script::hiragana && word.text.size() > 2 && !is_digit(word.text.front()) &&
           !is_everyday_word(word.text);
  });
}

size_t shared_terms(std::string_view one, std::string_view other) {
  const Strings terms = terms_of(one);
  std::set<std::string> shared;
  for (auto& term : terms_of(other)) {
    if (contains(terms, term)) shared.insert(std::move(term));
  }
  return shared.size();
}

std::string commit_subject_in(std::string_view command) {
  static const RE2 message(
      R"re(\bgit (?:-C \S+ )?commit\b[^\n"'<;&|]*?(?:(?:"\$\(cat )?<<-? ?['"]?\w+['"]?[^\n]*\n\s*([^\n]+)|)re"
      R"re(-\w*m ?(?:"([^"\n$]+)["\n]|'([^'\n]+))))re");
  static const RE2 kind(R"(^[a-z]+(?:\([^)]*\))?!?: +| \(#\d+\)$)");
  std::string here;
  std::string double_quoted;
  std::string single_quoted;
  if (!contains(command, "commit") ||
      !RE2::PartialMatch({command.data(), command.size()}, message, &here, &double_quoted, &single_quoted))
    return "";
  std::string subject(trim(here + double_quoted + single_quoted));
  RE2::GlobalReplace(&subject, kind, "");
  return subject;
}

}  // namespace cm::text
