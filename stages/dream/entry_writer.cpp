#include "stages/dream/entry_writer.h"

#include "base/error.h"
#include "index/entries.h"
#include "index/memories.h"
#include "stages/dream/rules.h"
#include "stages/gate/wording.h"

namespace cm {
namespace {

Strings canonical_names(Vocabulary& vocabulary, const Strings& names) {
  Strings result;
  for (const auto& name : names) {
    std::string canonical = vocabulary.learn(name);
    if (!canonical.empty() && !contains(result, canonical)) result.push_back(std::move(canonical));
  }
  return result;
}

}  // namespace

std::vector<Admitted> EntryWriter::write(const Source& source, Entry entry) {
  Database& db = store_.db();
  Transaction transaction(db);
  entry.source = source.id;
  entry.concepts = canonical_names(vocabulary_, entry.concepts);
  for (auto& section : entry.sections) section.concepts = canonical_names(vocabulary_, section.concepts);
  std::erase_if(entry.memories, [](const Candidate& candidate) { return publishable_value(candidate.value).empty(); });

  // The rules read a grown source from its start. What came of its older turns may since have been edited or undone.
  const bool by_rules = entry.author == Entry().author;
  const bool same_rules = source.extractor == rules_version;
  std::vector<const Candidate*> unseen;
  for (const auto& candidate : entry.memories) {
    const Evidence& evidence = candidate.evidence;
    const bool seen = by_rules && evidence.turn != 0 && evidence.source == source.id &&
                      evidence.turn <= source.dreamt_to && (same_rules || is_known_evidence(db, evidence));
    if (!seen) unseen.push_back(&candidate);
  }
  std::vector<Admitted> admitted;
  admitted.reserve(unseen.size());
  for (const Candidate* candidate : unseen) admitted.push_back(admission(source.project).admit(*candidate));
  save_entry(db, entry);
  transaction.commit();
  return admitted;
}

Admission& EntryWriter::admission(RowId project) {
  auto& admission = admissions_[project];
  if (!admission) {
    const auto found = find_project(store_.db(), project);
    if (!found) fail("the store has no project {}", project);
    admission = std::make_unique<Admission>(store_, vocabulary_, working_location(store_.db(), *found));
  }
  return *admission;
}

}  // namespace cm
