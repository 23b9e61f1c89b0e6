#include "tools/models/aliases.h"

#include <algorithm>

#include "base/error.h"
#include "index/embeddings/meaning.h"
#include "index/entries.h"
#include "index/vocabulary.h"
#include "stages/gate/compare.h"

namespace cm::models {
namespace {

// Names are shorter than the rules that set the scale, and two for one thing are closer than two wordings of a rule.
constexpr double alias_closeness = 1.2;

// "Query cache" is a kind of "cache", not another name for it.
bool is_part_of(Strings part, const Strings& whole) {
  std::erase_if(part, [&](const std::string& term) { return contains(whole, term); });
  return part.empty();
}

}  // namespace

std::vector<AliasProposal> propose_aliases(index::Store& store, std::optional<index::RowId> project) {
  const auto meaning = embeddings::Meaning::open(store, project.value_or(0));  // "all projects" is not enrolled
  if (!meaning) fail("proposing aliases takes embeddings; `cm models pull` turns them on");
  const index::Vocabulary vocabulary(store.db());
  auto counts = index::mention_counts(store.db(), project);
  std::vector<index::Concept> concepts = vocabulary.concepts_with_subjects(project);
  std::erase_if(concepts, [&](const index::Concept& subject) {
    return !counts.contains(subject.name) || !meaning->understands(subject.name);
  });
  // The name that stays is a listed one, or else the more used.
  std::ranges::stable_sort(
      concepts, {}, [&](const index::Concept& subject) { return std::pair(subject.learnt, -counts[subject.name]); });
  Strings names;
  for (const auto& subject : concepts) names.push_back(subject.name);
  const auto table = meaning->table_of(names);
  if (!table) fail("proposing aliases takes embeddings that work");

  const gate::ClaimReader reader(vocabulary);
  std::vector<AliasProposal> proposals;
  for (size_t index = 1; index < names.size(); ++index) {
    if (!concepts[index].learnt) continue;
    const std::vector<float> cosines = table->cosines(embeddings::unpacked(table->row(index)));
    const size_t nearest = embeddings::highest(std::span(cosines).first(index), 1).front();
    const double closeness = meaning->closeness(cosines[nearest]);
    if (closeness < alias_closeness) continue;
    const Strings own = text::terms_of(names[index]);
    const Strings other = text::terms_of(names[nearest]);
    if (is_part_of(own, other) != is_part_of(other, own)) continue;
    if (gate::compare_statements(reader, names[index], names[nearest]).relation == index::Verdict::conflict) continue;
    proposals.push_back({names[index], names[nearest], closeness});
  }
  std::ranges::stable_sort(proposals, std::greater(), &AliasProposal::closeness);
  return proposals;
}

}  // namespace cm::models
