#include "stages/gate/lexicon.h"

#include <algorithm>

namespace cm::gate {

void Lexicon::Side::add(Strings terms) {
  std::ranges::sort(terms);
  terms.erase(std::unique(terms.begin(), terms.end()), terms.end());
  for (const auto& term : terms) places[term].push_back(paragraphs.size());
  paragraphs.push_back(std::move(terms));
}

void Lexicon::add(const std::string& locale, Strings terms, const std::string& other_locale, Strings other_terms) {
  sides_[{locale, other_locale}].add(std::move(terms));
  sides_[{other_locale, locale}].add(std::move(other_terms));
}

std::optional<std::string> Lexicon::translate(const std::string& term, const std::string& from,
                                              const std::string& to) const {
  const auto own = sides_.find({from, to});
  if (own == sides_.end() || !own->second.places.contains(term)) return std::nullopt;
  const auto& places = own->second.places.at(term);
  const Side& other = sides_.at({to, from});
  std::map<std::string, size_t> together;
  for (const size_t place : places) {
    for (const auto& candidate : other.paragraphs[place]) ++together[candidate];
  }
  // Dice's coefficient, damped so that a pair which is merely rare does not win.
  double best = 0.3;
  std::optional<std::string> translation;
  for (const auto& [candidate, count] : together) {
    const double dice =
        2.0 * static_cast<double>(count) / static_cast<double>(places.size() + other.places.at(candidate).size() + 1);
    if (count < 2 || dice < best) continue;
    best = dice;
    translation = candidate;
  }
  return translation;
}

}  // namespace cm::gate
