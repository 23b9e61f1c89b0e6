#include "stages/gate/support.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "base/resources.h"
#include "base/strings.h"
#include "base/unicode.h"
#include "text/captures.h"
#include "text/cues.h"
#include "text/phrases.h"
#include "text/prose.h"

namespace cm::gate {
namespace {

using TermSet = std::set<std::string>;

// A rewording may bring this many terms of its own, or half of all, whichever is more.
constexpr size_t free_terms = 2;
// A translation shows only the terms that a list knows in both languages, so one in this many is enough.
constexpr size_t terms_for_each_anchor = 5;

bool is_ascii_word_byte(char byte) {
  return is_lower(byte) || is_digit(byte);
}

// Both are folded.
bool starts_a_word(std::string_view text, std::string_view part, bool whole = false) {
  for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) {
    const size_t end = at + part.size();
    const bool joined_before = at > 0 && is_ascii_word_byte(text[at - 1]) && is_ascii_word_byte(part.front());
    const bool joined_after = end < text.size() && is_ascii_word_byte(text[end]) && is_ascii_word_byte(part.back());
    if (!joined_before && !(whole && joined_after)) return true;
  }
  return false;
}

// The English for the words of other languages in a text.
std::string gloss_of(std::string_view text) {
  static const std::vector<text::WordGroup> glossary = text::word_groups("data/model/glossary.txt");
  const std::string folded = fold(text);
  std::string gloss;
  for (const auto& row : glossary) {
    if (std::ranges::any_of(row.members, [&](const auto& stem) { return starts_a_word(folded, stem); })) {
      gloss += row.name + " ";
    }
  }
  return gloss;
}

TermSet all_terms(const index::Vocabulary& vocabulary, std::string_view text) {
  const std::string glossed = fmt::format("{}\n{}", text, gloss_of(text));
  TermSet terms;
  // Also without the vocabulary, which makes one term of a phrase whose words may be used apart.
  for (const auto& list : {vocabulary.terms(glossed, text::Noise::keep), text::terms_of(glossed, text::Noise::keep)}) {
    terms.insert(list.begin(), list.end());
  }
  return terms;
}

// Those that carry what a statement claims.
TermSet telling_terms(const index::Vocabulary& vocabulary, std::string_view text) {
  static const std::string wording = join(list_resource("data/model/wording.txt"), " ");
  TermSet terms;
  for (auto& term : vocabulary.terms(text::words_of(text), text::Noise::drop)) {
    if (!term.is_compound) terms.insert(std::move(term.text));
  }
  TermSet telling = terms;
  for (const auto word : split(wording, ' ')) {
    for (const auto& term : vocabulary.terms(word)) telling.erase(term);
  }
  return telling.empty() ? terms : telling;
}

size_t count_in(const TermSet& terms, const TermSet& known) {
  return static_cast<size_t>(std::ranges::count_if(terms, [&](const auto& term) { return known.contains(term); }));
}

bool has_cjk(std::string_view text) {
  while (!text.empty()) {
    if (is_cjk(take_code_point(text))) return true;
  }
  return false;
}

enum class Writing { english, other_latin, cjk, other_script };

Writing writing_of(std::string_view text) {
  static const text::Patterns foreign("data/model/foreign.txt");
  static const RE2 other_script(R"([^\PL\p{Latin}]{2})");
  if (has_cjk(text)) return Writing::cjk;
  if (RE2::PartialMatch({text.data(), text.size()}, other_script)) return Writing::other_script;
  return foreign.match(text) ? Writing::other_latin : Writing::english;
}

bool is_faithful_translation(const index::Vocabulary& vocabulary, std::string_view value, const QuoteContext& grounds) {
  TermSet terms = telling_terms(vocabulary, value);
  if (writing_of(value) != Writing::english) {
    std::erase_if(terms, [](const std::string& term) { return has_cjk(term); });
    terms.merge(telling_terms(vocabulary, gloss_of(value)));
  }
  const size_t anchors = count_in(terms, all_terms(vocabulary, grounds.said));
  return anchors > 0 &&
         count_in(terms, all_terms(vocabulary, grounds.said + "\n" + grounds.around)) * terms_for_each_anchor >=
             terms.size();
}

// A clause of which nothing was said is an addition, however faithful the rest is.
std::string find_added_clause(const index::Vocabulary& vocabulary, std::string_view value, const TermSet& known) {
  for (const auto clause : text::joined_parts_of(value)) {
    const TermSet terms = telling_terms(vocabulary, clause);
    if (terms.size() >= 2 && count_in(terms, known) == 0) return std::string(clause);
  }
  return {};
}

// What must be copied and cannot be reworded: words in backticks, and words that look like code or hold a digit.
Strings details_of(std::string_view text) {
  static const RE2 code_span("`([^`]+)`");
  static const RE2 word(R"(([\w$~./@-][\w$~./@:=?&%#+\\-]*|\|))");
  static const RE2 code_like(R"(^[-~/.$@]\S*\w|\w[._=\\@]\w\w|\d|[a-z][A-Z]|://|\w/$|/.*/|^\|$)");
  Strings details;
  for (const auto& span : text::captures(text, code_span)) {
    for (auto& part : text::captures(span, word)) details.push_back(std::move(part));
  }
  for (auto& part : text::captures(text, word)) {
    if (RE2::PartialMatch(part, code_like)) details.push_back(std::move(part));
  }
  for (auto& detail : details) detail.erase(detail.find_last_not_of(".:?/-") + 1);
  std::erase(details, "");
  return details;
}

// "PostgreSQL" for "postgres", "30s" for "30 s", "2-space" for "two spaces": the same words, spelt another way.
bool is_respelling(const index::Vocabulary& vocabulary, const std::string& detail, const TermSet& known) {
  static const RE2 exact(R"([/\\$@=|~]|^-|\d\.\d)");
  if (RE2::PartialMatch(detail, exact)) return false;
  const auto terms = vocabulary.terms(text::words_of(detail), text::Noise::keep);
  return !terms.empty() && std::ranges::all_of(terms, [&](const text::Term& term) {
    return term.is_compound || known.contains(term.text);
  });
}

bool is_tool(const std::string& concept_name) {
  static const std::vector<text::WordGroup> tools = text::word_groups("data/vocabulary/tools.txt");
  return std::ranges::any_of(tools, [&](const text::WordGroup& tool) {
    return index::Vocabulary::term_of(tool.name.substr(tool.name.find_first_not_of("=!"))) ==
           index::Vocabulary::term_of(concept_name);
  });
}

}  // namespace

std::string find_new_detail(const index::Vocabulary& vocabulary, std::string_view text, const QuoteContext& grounds) {
  const std::string said = fold(grounds.said);
  const std::string all = said + "\n" + fold(grounds.around);
  const TermSet known = all_terms(vocabulary, grounds.said + "\n" + grounds.around);
  for (const auto& detail : details_of(text)) {
    // An address in a page or a log that the agent repeated is not the person's.
    const std::string& shown = contains(detail, "://") ? said : all;
    if (!starts_a_word(shown, fold(detail), true) && !is_respelling(vocabulary, detail, known)) return detail;
  }
  for (const auto& name : vocabulary.concepts_in(text)) {
    if (is_tool(name) && !known.contains(index::Vocabulary::term_of(name)) && !starts_a_word(all, fold(name), true))
      return name;
  }
  return {};
}

std::string find_unsupported(const index::Vocabulary& vocabulary, std::string_view value, const QuoteContext& grounds) {
  if (const std::string detail = find_new_detail(vocabulary, value, grounds); !detail.empty()) {
    return fmt::format("the conversation around the quote does not show \"{}\"", detail);
  }
  constexpr const char* no_shared_meaning = "the quote does not visibly say this";
  if (writing_of(value) != writing_of(grounds.quote) && writing_of(value) != writing_of(grounds.said)) {
    return is_faithful_translation(vocabulary, value, grounds) ? "" : no_shared_meaning;
  }
  const TermSet terms = telling_terms(vocabulary, value);
  const TermSet known = all_terms(vocabulary, grounds.said + "\n" + grounds.around);
  if (terms.empty()) return contains(fold(grounds.said), fold(value)) ? "" : no_shared_meaning;
  if (count_in(terms, all_terms(vocabulary, grounds.takes_up ? grounds.said : grounds.quote)) == 0)
    return no_shared_meaning;
  if (terms.size() - count_in(terms, known) > std::max(free_terms, terms.size() / 2)) {
    return "it says much more than the quote and its context do";
  }
  if (const std::string clause = find_added_clause(vocabulary, value, known); !clause.empty()) {
    return fmt::format("the conversation around the quote does not say \"{}\"", clause);
  }
  return {};
}

bool is_other_language(std::string_view one, std::string_view other) {
  return writing_of(one) != writing_of(other);
}

double share_of_terms(const index::Vocabulary& vocabulary, std::string_view text, std::string_view other) {
  const TermSet terms = telling_terms(vocabulary, text);
  if (terms.empty()) return 0;
  return static_cast<double>(count_in(terms, all_terms(vocabulary, other))) / static_cast<double>(terms.size());
}

}  // namespace cm::gate
