#include "stages/gate/topic_meaning.h"

#include <algorithm>
#include <map>

#include "base/lists.h"
#include "text/language.h"

namespace cm::gate {
namespace {

// About what a small model reads at once.
constexpr size_t chunk_bytes = 480;
constexpr size_t chunks_a_section = 4;

// Of a work's score by words, for the section that is nearest by meaning when that is another.
constexpr double other_section_share = 0.8;

// What a section's closeness adds to its score. Tuned with the benchmarks of docs/figures.md.
double own_shift(double closeness) {
  return 0.15 * (closeness - 1.2);
}

// In another language the words have little to go by, so a very near section is a duplicate without them.
double foreign_shift(double closeness) {
  return 0.3 * (closeness - 1.1) + std::max(closeness - 1.35, 0.0);
}

// Whole paragraphs under the section's heading.
Strings chunks_of(const index::NoteFile& note, const text::Passage& passage) {
  const std::string heading = (passage.depth == 0 ? note.title : passage.title) + ".";
  Strings chunks;
  for (const auto& paragraph : passage.paragraphs) {
    if (chunks.empty() || chunks.back().size() + paragraph.size() / 2 > chunk_bytes) chunks.push_back(heading);
    chunks.back() += " " + paragraph;
  }
  keep_first(chunks, chunks_a_section);
  return chunks;
}

}  // namespace

TopicMeaning::TopicMeaning(std::shared_ptr<embeddings::Meaning> meaning, const std::vector<index::Work>& works)
    : meaning_(std::move(meaning)) {
  if (!meaning_) return;
  Strings texts;
  for (const auto& work : works) {
    // Translations say the same, so one version is enough.
    const index::Work::Version& version = work.versions.front();
    for (const auto& passage : version.article.passages) {
      for (auto& chunk : chunks_of(version.note, passage)) {
        if (!meaning_->understands(chunk)) continue;
        places_.push_back({&work, &version, &passage});
        texts.push_back(std::move(chunk));
      }
    }
  }
  if (!texts.empty()) table_ = meaning_->table_of(texts);
}

std::vector<Covering> TopicMeaning::weigh(std::vector<Covering> by_words, const std::string& idea) const {
  const auto vector =
      table_ && meaning_->understands(idea) ? meaning_->vector_of(idea, embeddings::Role::query) : std::nullopt;
  if (!vector) return by_words;
  std::map<const text::Passage*, double> closeness;
  std::map<const index::Work*, Covering> nearest;
  const std::vector<float> cosines = table_->cosines(*vector);
  for (const size_t row : embeddings::highest(cosines, cosines.size())) {
    closeness.try_emplace(places_[row].passage, meaning_->closeness(cosines[row]));
    nearest.try_emplace(places_[row].work, places_[row]);
  }
  for (const auto& [work, place] : nearest) {
    if (std::ranges::find(by_words, work, &Covering::work) == by_words.end()) by_words.push_back(place);
  }

  const std::string locale = text::locale_by_script(idea);
  for (Covering& covering : by_words) {
    if (!nearest.contains(covering.work)) continue;
    const bool is_foreign = std::ranges::none_of(
        covering.work->versions, [&](const index::Work::Version& version) { return version.note.locale == locale; });
    const auto shift = [&](double near) { return is_foreign ? foreign_shift(near) : own_shift(near); };
    Covering other = nearest.at(covering.work);
    other.score = other_section_share * covering.score + shift(closeness.at(other.passage));
    const auto own = closeness.find(covering.work->in_lead(*covering.version, *covering.passage));
    if (own != closeness.end()) covering.score += shift(own->second);
    if (other.score > covering.score) covering = other;
    covering.score = std::min(covering.score, 1.0);
  }
  std::erase_if(by_words, [](const Covering& covering) { return covering.score <= 0; });
  std::ranges::stable_sort(by_words, std::greater(), &Covering::score);
  return by_words;
}

void embed_new_sections(index::Store& store) {
  auto meaning = store.access() == index::Access::rehearse ? nullptr : embeddings::Meaning::open(store);
  if (!meaning) return;
  const std::vector<index::Work> works = index::load_works(index::find_notes(store));
  const TopicMeaning embedded(std::move(meaning), works);
}

}  // namespace cm::gate
