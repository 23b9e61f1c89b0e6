#include "stages/dream/entry_writer.h"

#include "base/error.h"
#include "index/entries.h"
#include "index/memories.h"
#include "text/publishable.h"

namespace cm::dream {
namespace {

Strings canonical_names(index::Vocabulary& vocabulary, const Strings& names) {
  Strings result;
  for (const auto& name : names) {
    std::string canonical = vocabulary.learn(name);
    if (!canonical.empty() && !contains(result, canonical)) result.push_back(std::move(canonical));
  }
  return result;
}

}  // namespace

std::vector<gate::Admitted> EntryWriter::write(const index::Source& source, index::Entry entry) {
  index::Database& db = store_.db();
  index::Transaction transaction(db);
  entry.source = source.id;
  entry.concepts = canonical_names(vocabulary_, entry.concepts);
  for (auto& section : entry.sections) section.concepts = canonical_names(vocabulary_, section.concepts);
  std::erase_if(entry.memories,
                [](const index::Candidate& candidate) { return text::publishable_value(candidate.value).empty(); });

  // The rules read a grown source from its start. What came of its older turns may since have been edited or undone.
  const bool by_rules = entry.author == index::Entry().author;
  const bool same_rules = source.extractor == rules_version;
  std::vector<const index::Candidate*> unseen;
  for (const auto& candidate : entry.memories) {
    const index::Evidence& evidence = candidate.evidence;
    const bool seen = by_rules && evidence.turn != 0 && evidence.source == source.id &&
                      evidence.turn <= source.dreamt_to && (same_rules || index::is_known_evidence(db, evidence));
    if (!seen) unseen.push_back(&candidate);
  }
  std::vector<gate::Admitted> admitted;
  admitted.reserve(unseen.size());
  for (const index::Candidate* candidate : unseen) admitted.push_back(admission(source.project).admit(*candidate));
  index::save_entry(db, entry);
  transaction.commit();
  return admitted;
}

gate::Admission& EntryWriter::admission(index::RowId project) {
  auto& admission = admissions_[project];
  if (!admission) {
    const auto found = index::find_project(store_.db(), project);
    if (!found) fail("the store has no project {}", project);
    admission = std::make_unique<gate::Admission>(store_, vocabulary_, index::working_location(store_.db(), *found));
  }
  return *admission;
}

}  // namespace cm::dream
