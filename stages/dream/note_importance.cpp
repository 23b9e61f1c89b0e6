#include "stages/dream/note_importance.h"

#include <re2/re2.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "index/tfidf.h"
#include "index/usage.h"
#include "text/cues.h"
#include "text/data_points.h"

namespace cm::dream {
namespace {

constexpr size_t figures_of_a_measurement = 3;
// A post with a date is more likely to be about its day than a page that is kept up.
constexpr int signs_of_dated_news = 2;
constexpr int signs_of_news = 4;
constexpr double redundant_cosine = 0.3;
constexpr size_t main_concept_count = 3;

index::ImportanceFactors factors_in_text(const index::Work::Version& lead) {
  const std::string prose = lead.article.prose();
  std::set<std::string> values;
  for (const auto& point : text::data_points_in(prose)) values.insert(point.value);
  static const RE2 dated(R"(\b(?:19|20)\d\d\b|\bv?\d+\.\d+)");
  const std::string declared = lead.article.matter.text({"evergreen"});
  const bool is_news =
      RE2::PartialMatch(lead.note.title, dated) || text::has_sign("timely", lead.note.title) ||
      text::count_signs("timely", prose) >= (lead.note.date != 0 ? signs_of_dated_news : signs_of_news);
  return {.measurements = values.size() >= figures_of_a_measurement,
          .root_cause = text::has_sign("root_cause", prose),
          .named_decision = text::has_sign("decision", prose),
          .evergreen = declared.empty() ? !is_news : declared == "true",
          .is_article = true};
}

}  // namespace

std::vector<index::Importance> rate_works(const index::Vocabulary& vocabulary, const std::vector<index::Work>& works,
                                          const std::vector<Strings>& concepts) {
  index::TfIdf texts;
  std::vector<Strings> terms;
  for (const auto& work : works) texts.add(terms.emplace_back(vocabulary.terms(work.versions.front().article.prose())));
  std::vector<size_t> by_age(works.size());
  std::iota(by_age.begin(), by_age.end(), 0);
  std::ranges::stable_sort(by_age, {}, [&](size_t index) { return works[index].versions.front().note.date; });

  std::vector<index::Importance> ratings(works.size());
  std::set<std::string> covered;
  std::set<size_t> flagships;
  for (const size_t index : by_age) {
    index::ImportanceFactors factors = factors_in_text(works[index].versions.front());
    const Strings& own = concepts[index];
    const auto is_new = [&](const auto& name) { return !covered.contains(name); };
    factors.novel = std::any_of(
        own.begin(), own.begin() + static_cast<std::ptrdiff_t>(std::min(own.size(), main_concept_count)), is_new);
    factors.redundant = std::ranges::any_of(texts.closest(terms[index], 6), [&](const index::TfIdf::Hit& hit) {
      return hit.similarity >= redundant_cosine && flagships.contains(hit.document);
    });
    ratings[index] = index::rate_importance(factors);
    covered.insert(own.begin(), own.end());
    if (index::Entry{.importance = ratings[index]}.is_flagship()) flagships.insert(index);
  }
  return ratings;
}

bool SourceUse::is_read_in_depth() const {
  constexpr double rounding = 1e-9;
  return pulls > 0 ||
         (pages.scroll.value().value_or(0) >= 0.7 - rounding && pages.dwell.value().value_or(0) >= 60 - rounding);
}

Readership::Readership(index::Database& db, const std::vector<index::NoteFile>& notes, const index::Period& period)
    : db_(db), period_(period) {
  for (const auto& note : notes) {
    slug_by_name_.emplace(text::slug_of(note.slug), note.slug);
    slug_by_source_.emplace(note.id(), note.slug);
    sources_by_slug_.emplace(note.slug, note.id());
  }
  for (const auto& note : notes) slug_by_name_.emplace(text::slug_of(note.title), note.slug);
  for (const auto& row : index::list_page_views(db, period)) {
    if (const auto slug = slug_of_page(row.page)) pages_by_slug_[*slug].add(row);
  }
}

std::optional<std::string> Readership::slug_of_page(std::string_view page) const {
  for (;; page.remove_prefix(page.find('/') + 1)) {
    const auto found = slug_by_name_.find(text::slug_of(page));
    if (found != slug_by_name_.end()) return found->second;
    if (!contains(page, "/")) return std::nullopt;
  }
}

SourceUse Readership::of(const std::string& source) const {
  SourceUse use;
  const auto add_recall = [&](const std::string& id) {
    const index::Usage usage = index::usage_of(db_, id, period_.since, period_.until);
    use.hits += usage.hits;
    use.pulls += usage.pulls;
  };
  const auto slug = slug_by_source_.find(source);
  if (slug == slug_by_source_.end()) {
    add_recall(source);
    return use;
  }
  for (auto [id, end] = sources_by_slug_.equal_range(slug->second); id != end; ++id) add_recall(id->second);
  if (const auto pages = pages_by_slug_.find(slug->second); pages != pages_by_slug_.end()) use.pages = pages->second;
  return use;
}

}  // namespace cm::dream
