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

void EntryWriter::write(const index::Source& source, index::Entry entry) {
  index::Database& db = store_.db();
  index::Transaction transaction(db);
  entry.source = source.id;
  entry.concepts = canonical_names(vocabulary_, entry.concepts);
  entry.given_concepts = entry.is_by_rules() ? Strings() : entry.concepts;
  for (auto& section : entry.sections) {
    // A section with lines is the rules', whose subjects belong to one project and not in the vocabulary.
    if (section.first_line == 0) section.concepts = canonical_names(vocabulary_, section.concepts);
  }
  std::erase_if(entry.memories,
                [](const index::Candidate& candidate) { return text::publishable_value(candidate.value).empty(); });

  if (entry.is_by_rules()) {
    const auto project = index::find_project(db, source.project);
    if (!project) fail("the store has no project {}", source.project);
    const bool same_rules = source.extractor == rules_version;
    if (!same_rules) index::outdate_rules_sightings(db, source.id);
    for (const auto& candidate : entry.memories) {
      // The rules read a grown source from its start.
      const bool is_new = !same_rules || candidate.evidence.turn > source.dreamt_to;
      if (is_new) gate::record(db, vocabulary_, *project, candidate);
    }
  }
  index::save_entry(db, entry);
  transaction.commit();
}

}  // namespace cm::dream
