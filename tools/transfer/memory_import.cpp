#include "tools/transfer/memory_import.h"

#include <algorithm>

#include "base/error.h"
#include "index/memories.h"
#include "text/publishable.h"
#include "text/redact.h"

namespace cm::transfer {
namespace {

// A person's own line may span several. It is kept only if it is as harmless as a value.
void make_publishable(index::Memory& memory) {
  memory.value = text::publishable_value(memory.value);
  memory.key = text::publishable_key(memory.key);
  for (auto& pattern : memory.paths) pattern = one_line(text::redact(pattern));
  if (memory.value.empty()) fail("the memory {} has no text", memory.id);
  const bool says_the_value = one_line(memory.verbatim).ends_with(memory.value);
  if (!says_the_value || text::publishable_value(memory.verbatim) != one_line(memory.verbatim) ||
      text::publishable_value(memory.heading) != memory.heading) {
    memory.heading = memory.verbatim = "";
  }
}

Time last_edit(const std::vector<index::Decision>& decisions) {
  Time last = 0;
  for (const auto& decision : decisions) {
    const bool rewords = decision.deed == index::Deed::edit || decision.deed == index::Deed::write ||
                         decision.deed == index::Deed::reword || decision.deed == index::Deed::promote;
    if (rewords) last = std::max(last, decision.time);
  }
  return last;
}

// A person accepted it beside the other store's lines. It has yet to meet ours.
void submit_to_gate(ArchivedMemory& record, gate::Gate& gate) {
  if (record.decisions.empty() || !publishes(record.decisions.back().deed)) return;
  if (gate.check(record.memory.value).allows()) return;
  record.evidence.push_back({.source = index::from_command_line,
                             .quote = record.memory.value,
                             .time = record.decisions.back().time,
                             .grade = index::Grade::given,
                             .confidence = 1});
  record.decisions.clear();
}

// Gives our id for it.
std::string store_wording(index::Database& db, const index::Vocabulary& vocabulary, const index::Project& project,
                          gate::Gate& gate, ArchivedMemory& record) {
  const index::Memory& theirs = record.memory;
  // The id is the same on every machine, and outlasts an edit of the wording.
  auto ours = index::find_memory(db, theirs.id);
  if (!ours || ours->project != project.id) ours = index::memory_with_wording(db, project, theirs.value);
  const bool takes_theirs = !ours || last_edit(record.decisions) > last_edit(index::decisions_of(db, ours->id));
  if (!ours) submit_to_gate(record, gate);
  if (record.evidence.empty()) {
    record.evidence.push_back({.source = "import", .origin = index::Origin::agent, .quote = theirs.value});
  }
  if (!ours) {
    const index::Candidate first{theirs.category,         theirs.key,  theirs.value, theirs.scope,
                                 record.evidence.front(), theirs.paths};
    ours = index::find_memory(
        db, gate::record(db, vocabulary, project, first, index::find_memory(db, theirs.id) ? "" : theirs.id));
  }
  index::Memory merged = theirs;
  merged.id = ours.value_or(theirs).id;
  merged.project = project.id;
  if (takes_theirs) index::save_wording(db, merged);
  return merged.id;
}

}  // namespace

void import_memories(index::Store& store, const index::Vocabulary& vocabulary, const index::Location& location,
                     std::vector<ArchivedMemory> records, std::map<std::string, std::string>& ids,
                     MemoryCounts& counts) {
  index::Database& db = store.db();
  std::map<std::string, index::Status> before;
  for (const auto& memory : index::list_memories(db, location.project.id)) before[memory.id] = memory.status();
  gate::Gate gate(store, vocabulary, location);
  for (auto& record : records) {
    make_publishable(record.memory);
    ids[record.memory.id] = store_wording(db, vocabulary, location.project, gate, record);
  }
  const auto translate = [&](std::string& id) {
    if (const auto ours = ids.find(id); ours != ids.end()) id = ours->second;
  };
  for (auto& record : records) {
    const std::string& id = ids[record.memory.id];
    for (auto& sighting : record.evidence) {
      std::ranges::for_each(sighting.supersedes, translate);
      index::add_sighting(db, id, sighting);
    }
    for (auto& decision : record.decisions) {
      decision.memory = id;
      if (decision.deed == index::Deed::replace) translate(decision.detail);
      std::ranges::for_each(decision.beside, translate);
      index::add_decision(db, decision);
    }
  }
  gate::settle(store, location.project.id);
  for (const auto& record : records) {
    const index::Memory ours = index::find_memory(db, ids[record.memory.id]).value_or(index::Memory());
    const auto was = before.find(ours.id);
    if (was != before.end()) {
      ++(was->second <= index::Status::pending && !ours.is_live() ? counts.retired : counts.known);
    } else if (ours.standing.reason == index::Reason::repeats_line) {
      ++counts.blocked;
    } else {
      ++(ours.status() == index::Status::blocked ? counts.known : counts.added);
    }
  }
}

}  // namespace cm::transfer
