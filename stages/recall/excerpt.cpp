#include "stages/recall/excerpt.h"

#include <set>

#include "base/unicode.h"

namespace cm {

std::string excerpt(std::string_view text, const Query& query, SearchAnalyser& analyser, size_t max_bytes) {
  if (text.size() <= max_bytes) return std::string(text);
  Strings terms;
  std::vector<size_t> starts;
  for_each_search_word(text, [&](const SearchWord& word) {
    if (analyser.term_of(word.text).empty()) return;
    terms.push_back(analyser.term_of(word.text));
    starts.push_back(static_cast<size_t>(word.text.data() - text.data()));
  });
  std::vector<std::pair<size_t, const Want*>> matches;
  for (size_t index = 0; index < terms.size(); ++index) {
    for (const auto& want : query.wants) {
      if (want.starts_at(terms, index)) matches.emplace_back(starts[index], &want);
    }
  }

  const size_t lead = max_bytes / 4;
  size_t best = 0;
  size_t most = 0;
  for (auto first = matches.begin(); first != matches.end() && most < query.wants.size(); ++first) {
    std::set<const Want*> seen;
    for (auto match = first; match != matches.end() && match->first < first->first + max_bytes - lead; ++match) {
      seen.insert(match->second);
    }
    if (seen.size() > most) best = first->first;
    most = std::max(most, seen.size());
  }
  if (best <= lead) return shorten(text, max_bytes);
  const size_t start = *std::lower_bound(starts.begin(), starts.end(), std::min(best - lead, text.size() - max_bytes));
  return "…" + shorten(text.substr(start), max_bytes);
}

}  // namespace cm
