#include "stages/recall/query.h"

#include <algorithm>
#include <set>

#include "base/unicode.h"

namespace cm::recall {
namespace {

constexpr size_t most_words = 64;  // a pasted page is searched by its start
constexpr double pair_weight = 0.3;
constexpr double character_weight = 0.5;
constexpr double date_word_weight = 0.3;

bool is_one_character(std::string_view word) {
  take_code_point(word);
  return word.empty();
}

Want want_of(const std::string& term, index::TermMatch match) {
  Want want;
  want.spellings.push_back({term});
  want.match = match;
  return want;
}

// One for each word that is no stop word, in order.
std::vector<Want> words_of(std::string_view text, text::SearchAnalyser& analyser) {
  std::vector<Want> words;
  const char* end_of_pair = nullptr;
  bool takes_parts = false;
  text::for_each_search_word(text, [&](const text::SearchWord& word) {
    const std::string& term = analyser.term_of(word.text);
    if (word.is_part) {
      // getUserName also finds get_user_name.
      if (takes_parts && !term.empty()) {
        words.back().spellings.resize(2);
        words.back().spellings.back().push_back(term);
      }
      return;
    }
    const bool ends_a_run = word.text.data() + word.text.size() == end_of_pair;
    end_of_pair = word.is_cjk ? word.text.data() + word.text.size() : nullptr;
    takes_parts = !term.empty() && !ends_a_run && words.size() < most_words;
    if (!takes_parts) return;
    const bool is_a_start = word.is_cjk ? is_one_character(word.text) : text::may_be_hash(term);
    words.push_back(want_of(term, is_a_start ? index::TermMatch::prefix : index::TermMatch::whole));
  });
  for (auto& word : words) {
    if (word.spellings.size() == 2 && word.spellings.back().size() < 2) word.spellings.pop_back();
  }
  return words;
}

void add(Query& query, Want want) {
  const auto same = [&](const Want& other) { return other.spellings.front() == want.spellings.front(); };
  if (std::none_of(query.wants.begin(), query.wants.end(), same)) query.wants.push_back(std::move(want));
}

// A text may have less of a hash than the query has.
void add_shorter_hashes(Query& query, const std::string& hash) {
  constexpr size_t shortest = 7;
  constexpr size_t longest = 12;
  Want want;
  for (size_t size = shortest; size < hash.size() && size <= longest; ++size) {
    want.spellings.push_back({hash.substr(0, size)});
  }
  if (!want.spellings.empty()) query.wants.push_back(std::move(want));
}

// Words of like meaning often share a character: 改名 and 名称.
void add_characters(Query& query, std::string_view term) {
  for (; !term.empty(); take_code_point(term)) {
    const std::string han(text::leading_han(term));
    if (han.empty()) continue;
    Want want = want_of(han, index::TermMatch::whole);
    want.weight = character_weight;
    want.is_hint = true;
    add(query, std::move(want));
  }
}

struct Found {
  size_t start = 0;
  size_t end = 0;
  const Want* want = nullptr;
};

// In the order of their starts.
std::vector<Found> found_in(std::string_view text, const Query& query, text::SearchAnalyser& analyser,
                            std::vector<size_t>& starts) {
  Strings terms;
  std::vector<size_t> ends;
  text::for_each_search_word(text, [&](const text::SearchWord& word) {
    if (analyser.term_of(word.text).empty()) return;
    terms.push_back(analyser.term_of(word.text));
    starts.push_back(static_cast<size_t>(word.text.data() - text.data()));
    ends.push_back(starts.back() + word.text.size());
  });
  std::vector<Found> found;
  for (size_t index = 0; index < terms.size(); ++index) {
    for (const auto& want : query.wants) {
      const size_t length = want.is_hint ? 0 : want.length_at(terms, index);
      if (length > 0) found.push_back({starts[index], ends[index + length - 1], &want});
    }
  }
  return found;
}

// The other names of a concept join the word that named it, so that a text with both does not count twice.
void add_aliases(Query& query, const Strings& aliases, text::SearchAnalyser& analyser) {
  std::vector<Strings> spellings;
  for (const auto& alias : aliases) {
    Strings terms;
    for (const auto& word : words_of(alias, analyser)) terms.push_back(word.spellings.front().front());
    // A letter alone is too many things.
    if (terms.size() > 1 || (terms.size() == 1 && terms.front().size() > 1)) spellings.push_back(terms);
  }
  if (spellings.empty()) return;
  auto want = std::find_if(query.wants.begin(), query.wants.end(), [&](const Want& word) {
    return word.weight == 1 && std::find(spellings.begin(), spellings.end(), word.spellings.front()) != spellings.end();
  });
  if (want == query.wants.end()) want = query.wants.emplace(want);
  for (auto& spelling : spellings) {
    if (std::find(want->spellings.begin(), want->spellings.end(), spelling) == want->spellings.end()) {
      want->spellings.push_back(std::move(spelling));
    }
  }
}

}  // namespace

size_t Want::length_at(const Strings& terms, size_t index) const {
  const auto found = std::ranges::find_if(spellings, [&](const Strings& spelling) {
    if (match == index::TermMatch::prefix) return terms[index].starts_with(spelling.front());
    return index + spelling.size() <= terms.size() &&
           std::equal(spelling.begin(), spelling.end(), terms.begin() + static_cast<std::ptrdiff_t>(index));
  });
  return found == spellings.end() ? 0 : found->size();
}

bool Want::occurs_in(const Strings& terms) const {
  for (size_t index = 0; index < terms.size(); ++index) {
    if (length_at(terms, index) > 0) return true;
  }
  return false;
}

Query parse_query(std::string_view text, text::SearchAnalyser& analyser, const index::Vocabulary& vocabulary,
                  Time today) {
  const std::string valid = to_valid_utf8(text);
  const auto date = text::find_date(valid, today);
  const std::vector<Want> words = words_of(date ? date->rest : valid, analyser);
  Query query;
  for (const auto& word : words) {
    add(query, word);
    if (text::may_be_hash(word.spellings[0][0])) add_shorter_hashes(query, word.spellings[0][0]);
  }
  for (const auto& name : vocabulary.concepts_in(shorten(valid, 2000)))
    add_aliases(query, vocabulary.aliases_of(name), analyser);
  for (size_t index = 1; index < words.size(); ++index) {
    Want pair = want_of(words[index - 1].spellings[0][0], index::TermMatch::whole);
    pair.spellings[0].push_back(words[index].spellings[0][0]);
    pair.weight = pair_weight;
    add(query, pair);
  }
  for (const auto& word : words) add_characters(query, word.spellings[0][0]);
  if (!date) return query;
  query.period = date->period;
  query.is_only_a_date = words.empty();
  // A turn may also name the date.
  for (auto& word : words_of(valid, analyser)) {
    word.weight = date_word_weight;
    add(query, word);
  }
  return query;
}

std::string excerpt(std::string_view text, const Query& query, text::SearchAnalyser& analyser, size_t max_bytes) {
  if (text.size() <= max_bytes) return std::string(text);
  std::vector<size_t> starts;
  const std::vector<Found> matches = found_in(text, query, analyser, starts);
  const size_t lead = max_bytes / 4;
  size_t best = 0;
  size_t most = 0;
  for (auto first = matches.begin(); first != matches.end() && most < query.wants.size(); ++first) {
    std::set<const Want*> seen;
    for (auto match = first; match != matches.end() && match->start < first->start + max_bytes - lead; ++match) {
      seen.insert(match->want);
    }
    if (seen.size() > most) best = first->start;
    most = std::max(most, seen.size());
  }
  if (best <= lead) return shorten(text, max_bytes);
  const size_t start = *std::lower_bound(starts.begin(), starts.end(), std::min(best - lead, text.size() - max_bytes));
  return "…" + shorten(text.substr(start), max_bytes);
}

std::string marked(std::string_view text, const Query& query, text::SearchAnalyser& analyser) {
  std::vector<size_t> starts;
  const std::vector<Found> matches = found_in(text, query, analyser, starts);
  std::string result;
  size_t done = 0;
  for (auto match = matches.begin(); match != matches.end();) {
    const size_t start = match->start;
    size_t end = match->end;
    for (; match != matches.end() && match->start <= end; ++match) end = std::max(end, match->end);
    result.append(text.substr(done, start - done)).append("«").append(text.substr(start, end - start)).append("»");
    done = end;
  }
  return result.append(text.substr(done));
}

}  // namespace cm::recall
