#include "stages/dream/rules/own_names.h"

#include <algorithm>
#include <map>

#include "base/strings.h"
#include "base/unicode.h"
#include "text/prose.h"

namespace cm::rules {
namespace {

constexpr size_t most_names = 3;
constexpr int fewest_sentences = 2;
constexpr size_t shortest_name = 4;
constexpr size_t longest_name = 30;
constexpr size_t read_of_turn = 1000;  // what follows is seldom typed

struct Use {
  std::string written;
  int as_name = 0;
  int as_word = 0;
};

// A capital shows a name only after a plain word: not at the start, in a path, in a title or after a quotation mark.
bool is_written_as_name(std::span<const text::Word> words, size_t index) {
  const std::string_view word = words[index].written;
  if (index == 0 || !is_upper(word.front()) || std::ranges::none_of(word, is_lower) || contains(word, "'"))
    return false;
  const auto continues = [](const text::Word& next) {
    return next.script == text::Script::spaced && (next.attached || is_upper(next.written.front()));
  };
  if (index + 1 < words.size() && continues(words[index + 1])) return false;
  const text::Word& before = words[index - 1];
  const std::string_view gap(before.written.end(), word.begin());
  const bool follows_plain_word = before.script != text::Script::spaced || is_lower(before.written.front());
  return follows_plain_word && gap.find_first_not_of(" `") == std::string_view::npos;
}

void count_uses(std::string_view sentence, std::map<std::string, Use>& uses) {
  const auto words = text::words_of(sentence);
  Strings named;
  for (size_t index = 0; index < words.size(); ++index) {
    const text::Word& word = words[index];
    if (word.text.size() < shortest_name || word.text.size() > longest_name) continue;
    if (is_lower(word.written.front()) && !word.attached) ++uses[word.text].as_word;
    if (!is_written_as_name(words, index) || contains(named, word.text)) continue;
    named.push_back(word.text);
    Use& use = uses[word.text];
    use.written = word.written;
    ++use.as_name;
  }
}

}  // namespace

Strings own_names_in(const index::Vocabulary& vocabulary, std::span<const index::Turn> turns) {
  std::map<std::string, Use> uses;
  for (const auto& turn : turns) {
    if (!turn.is_typed()) continue;
    const std::string start = shorten(turn.text, read_of_turn);
    for (const auto& sentence : text::typed_sentences(start)) {
      if (!sentence.pasted) count_uses(sentence.text, uses);
    }
  }
  std::vector<Use> names;
  for (auto& [text, use] : uses) {
    if (use.as_name < fewest_sentences || use.as_word >= use.as_name) continue;
    // A stop word has no term, and a listed word has a concept's.
    const Strings terms = vocabulary.terms(use.written);
    if (terms.empty() || terms.back().starts_with(index::Vocabulary::term_of("")) || vocabulary.knows(use.written))
      continue;
    names.push_back(std::move(use));
  }
  std::ranges::stable_sort(names, std::greater{}, &Use::as_name);
  Strings written;
  for (auto& use : std::span(names).first(std::min(most_names, names.size())))
    written.push_back(std::move(use.written));
  return written;
}

}  // namespace cm::rules
