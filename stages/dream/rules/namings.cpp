#include "stages/dream/rules/namings.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "base/resources.h"
#include "base/unicode.h"
#include "text/prose.h"
#include "text/subjects.h"

namespace cm::rules {
namespace {

constexpr size_t read_for_namings = 1000;  // what follows is seldom typed
constexpr size_t shortest_name = 3;
constexpr size_t longest_name = 30;

using NamingWords = std::span<const text::Word>;

std::string_view gap_ahead_of(NamingWords words, size_t at) {
  return at == 0 ? "\n" : std::string_view(words[at - 1].written.end(), words[at].written.begin());
}

bool is_everyday_concept(const std::string& name) {
  static const Strings names = list_resource("data/vocabulary/everyday.txt");
  return contains(names, name);
}

// A capital shows a name only inside a word or a sentence, and not where the person shouts.
bool is_written_as_name(NamingWords words, size_t at) {
  const std::string_view word = words[at].written;
  if (std::ranges::none_of(word, is_lower)) return word.size() <= 4;
  return std::ranges::any_of(word.substr(1), is_upper) ||
         (is_upper(word.front()) && gap_ahead_of(words, at) == " " && !is_upper(words[at - 1].written.front()));
}

bool stands_as_noun(NamingWords words, size_t at) {
  static const std::set<std::string, std::less<>> leads{"the", "a",  "an",  "our",  "my", "each", "every", "its",
                                                        "new", "of", "for", "with", "in", "on",   "about", "from"};
  if (words[at].follows_backtick || is_written_as_name(words, at)) return true;
  if (at + 1 < words.size() && words[at + 1].script != text::Script::spaced) return true;
  if (at == 0) return false;
  if (words[at - 1].script != text::Script::spaced) return true;
  if (gap_ahead_of(words, at) == " " && leads.contains(words[at - 1].text)) return true;
  // "the main camera"
  return at > 1 && words[at - 2].text == "the" && gap_ahead_of(words, at) == " " &&
         !words[at - 1].text.ends_with('s') && text::is_everyday_word(words[at - 1].text);
}

// Not grammar, a number, a hash, a file's extension, an adverb or a participle.
bool may_be_in_name(NamingWords words, size_t at) {
  const std::string& word = words[at].text;
  return words[at].script == text::Script::spaced && word.size() <= longest_name && !text::is_stop_word(word) &&
         !is_digit(word.front()) && std::ranges::count_if(word, is_digit) <= 2 && !contains(word, "'") &&
         gap_ahead_of(words, at) != "." && !(word.size() > 5 && word.ends_with("ly")) &&
         !(word.size() > 4 && word.ends_with("ed") && !word.ends_with("eed"));
}

std::string spelling_at(NamingWords words, size_t at) {
  return is_written_as_name(words, at)
             ? std::string(words[at].written.substr(0, words[at].written.find_first_of("'\xE2")))
             : words[at].text;
}

size_t setting_of(NamingWords words, size_t first, size_t end) {
  constexpr size_t fewest_around = 4;
  const size_t reach = words[first].script == text::Script::spaced ? 2 : 4;
  const size_t from = first - std::min(first, reach);
  const size_t to = std::min(words.size(), std::max(end + reach, from + end - first + fewest_around));
  if (to - from < end - first + fewest_around) return 0;
  return std::hash<std::string_view>()(text::spanning(words[from].written, words[to - 1].written));
}

// With no spaces to go by, a name is a short run of one script, between grammar and punctuation.
void add_cjk_namings(NamingWords words, const std::vector<bool>& is_taken, std::vector<Naming>& namings) {
  const auto ends_grammar = [&](size_t at) {
    return at > 0 && at < words.size() && words[at].attached && text::is_stop_word(words[at - 1].text + words[at].text);
  };
  const auto is_part = [&](size_t at) {
    return words[at].script != text::Script::spaced && words[at].script != text::Script::hiragana && !is_taken[at] &&
           !text::is_stop_word(words[at].text) && !ends_grammar(at) && !ends_grammar(at + 1);
  };
  for (size_t first = 0, end = 1; first < words.size(); first = end++) {
    if (!is_part(first)) continue;
    std::string run = words[first].text;
    for (; end < words.size() && is_part(end) && words[end].attached && words[end].script == words[first].script; ++end)
      run += words[end].text;
    const size_t length = end - first;
    const bool fits = words[first].script == text::Script::katakana ? length >= 3 : length >= 2 && length <= 4;
    const bool as_noun =
        words[first].script != text::Script::han ||
        (end < words.size() && words[end].attached && contains({"の", "を", "が", "は"}, words[end].text)) ||
        (first > 0 && words[first].attached && words[first - 1].text == "的");
    if (fits && !text::is_everyday_word(run))
      namings.push_back({.key = run, .written = run, .as_noun = as_noun, .setting = setting_of(words, first, end)});
  }
}

}  // namespace

std::vector<Naming> namings_in(const index::Vocabulary& vocabulary, std::string_view typed) {
  // Of a path only the last part says what is meant.
  static const RE2 address(R"(\w+://[!-~]+|[\w.@~-]*/)");
  static const RE2 screenshot(R"((?:\pL+\\?[ _-]?){0,3}\d{4}-\d\d-\d\d[^/\n]{0,30}\.(?:png|jpe?g|gif|mov|mp4))");
  std::string start = shorten(typed, read_for_namings);
  if (contains(start, "-")) RE2::GlobalReplace(&start, screenshot, "\n");
  if (contains(start, "/")) RE2::GlobalReplace(&start, address, "\n");
  const std::vector<text::Word> words = text::words_of(start);

  std::vector<Naming> namings;
  std::vector<bool> is_taken(words.size());
  Strings keys(words.size());  // of the words that may be subjects alone
  for (auto& [name, first, end] : vocabulary.concepts_among(words)) {
    for (size_t at = first; at < end; ++at) is_taken[at] = true;
    if (is_everyday_concept(name) || gap_ahead_of(words, first) == ".") continue;
    // "page" shares a stem with "paging", and is no pagination.
    if (end == first + 1 && text::is_everyday_word(words[first].text) && !words[first].text.starts_with(fold(name)))
      continue;
    namings.push_back({.key = text::subject_key(name),
                       .written = name,
                       .is_known = true,
                       .as_noun = true,
                       .setting = setting_of(words, first, end)});
    if (end == first + 1) keys[first] = namings.back().key;
  }
  add_cjk_namings(words, is_taken, namings);
  bool follows_name = false;
  for (size_t at = 0; at < words.size(); ++at) {
    const bool pairs = std::exchange(follows_name, may_be_in_name(words, at));
    if (!follows_name) continue;
    if (!is_taken[at] && words[at].text.size() >= shortest_name && !text::is_everyday_word(words[at].text)) {
      keys[at] = text::stem(words[at].text);
      namings.push_back({.key = keys[at],
                         .written = spelling_at(words, at),
                         .as_noun = stands_as_noun(words, at),
                         .setting = setting_of(words, at, at + 1)});
    }
    const std::string_view gap = gap_ahead_of(words, at);
    if (!pairs || (gap != " " && gap != "-" && gap != "_") || (keys[at - 1].empty() && keys[at].empty())) continue;
    Naming pair{.key = text::stem(words[at - 1].text + words[at].text),
                .written = spelling_at(words, at - 1) + std::string(gap) + spelling_at(words, at),
                .as_noun = stands_as_noun(words, at - 1),
                .parts = {keys[at - 1], keys[at]},
                .setting = setting_of(words, at - 1, at + 1)};
    std::erase(pair.parts, "");
    namings.push_back(std::move(pair));
  }
  return namings;
}

}  // namespace cm::rules
