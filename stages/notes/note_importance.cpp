#include "stages/notes/note_importance.h"

#include <re2/re2.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "index/tfidf.h"
#include "stages/notes/data_points.h"
#include "stages/notes/signs.h"

namespace cm {
namespace {

constexpr size_t figures_of_a_measurement = 3;
// A post with a date is more likely to be about its day than a page that is kept up.
constexpr int signs_of_dated_news = 2;
constexpr int signs_of_news = 4;
constexpr double redundant_cosine = 0.3;
constexpr size_t main_concepts = 3;
// Unlike a conversation, an article is written to be new or to last. At the same start half of them would be flagships.
constexpr int points_expected_of_an_article = 1;

ImportanceFactors factors_in_text(const Work::Version& lead) {
  const std::string prose = lead.article.prose();
  std::set<std::string> values;
  for (const auto& point : data_points_in(prose)) values.insert(point.value);
  static const RE2 dated(R"(\b(?:19|20)\d\d\b|\bv?\d+\.\d+)");
  const std::string declared = lead.article.matter.text({"evergreen"});
  const bool is_news = RE2::PartialMatch(lead.note.title, dated) || has_sign("timely", lead.note.title) ||
                       count_signs("timely", prose) >= (lead.note.date != 0 ? signs_of_dated_news : signs_of_news);
  return {.measurements = values.size() >= figures_of_a_measurement,
          .root_cause = has_sign("root_cause", prose),
          .named_decision = has_sign("decision", prose),
          .evergreen = declared.empty() ? !is_news : declared == "true"};
}

}  // namespace

std::vector<Importance> rate_works(const Vocabulary& vocabulary, const std::vector<Work>& works,
                                   const std::vector<Strings>& concepts) {
  TfIdf texts;
  std::vector<Strings> terms;
  for (const auto& work : works) texts.add(terms.emplace_back(vocabulary.terms(work.versions.front().article.prose())));
  std::vector<size_t> by_age(works.size());
  std::iota(by_age.begin(), by_age.end(), 0);
  std::ranges::stable_sort(by_age, {}, [&](size_t index) { return works[index].versions.front().note.date; });

  std::vector<Importance> ratings(works.size());
  std::set<std::string> covered;
  std::set<size_t> flagships;
  for (const size_t index : by_age) {
    ImportanceFactors factors = factors_in_text(works[index].versions.front());
    const Strings& own = concepts[index];
    const auto is_new = [&](const auto& name) { return !covered.contains(name); };
    factors.novel = std::any_of(own.begin(),
                                own.begin() + static_cast<std::ptrdiff_t>(std::min(own.size(), main_concepts)), is_new);
    factors.redundant = std::ranges::any_of(texts.closest(terms[index], 6), [&](const TfIdf::Hit& hit) {
      return hit.similarity >= redundant_cosine && flagships.contains(hit.document);
    });
    ratings[index] = rate_importance(factors);
    ratings[index].score -= points_expected_of_an_article;
    covered.insert(own.begin(), own.end());
    if (Entry{.importance = ratings[index]}.is_flagship()) flagships.insert(index);
  }
  return ratings;
}

}  // namespace cm
