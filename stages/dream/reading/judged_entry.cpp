#include "stages/dream/reading/judged_entry.h"

#include <algorithm>

#include "base/error.h"
#include "index/entries.h"
#include "index/memories.h"
#include "index/model_ledger.h"
#include "index/runs.h"
#include "index/sources.h"
#include "stages/dream/reading/cascade.h"
#include "stages/dream/reading/exchanges.h"
#include "stages/dream/rules/rules.h"
#include "stages/gate/grounding.h"
#include "stages/gate/support.h"
#include "text/cues.h"
#include "text/publishable.h"

namespace cm::reading {
namespace {

bool is_by_rules(const index::Entry& entry) {
  return entry.author == index::Entry().author;
}

// A model that names the wrong id must not retire an unrelated memory.
bool may_supersede(index::Store& store, const index::Vocabulary& vocabulary, const index::Candidate& candidate,
                   const std::string& id) {
  const auto other = index::find_memory(store.db(), id);
  return other && gate::share_of_terms(vocabulary, other->key + " " + other->value,
                                       join({candidate.key, candidate.value, candidate.evidence.quote}, " ")) > 0;
}

// No wider than the person said.
void narrow_scope(index::Candidate& candidate, std::span<const index::Turn> turns) {
  static const text::Patterns everywhere("data/model/everywhere.txt");
  const auto turn = std::ranges::find(turns, candidate.evidence.turn, &index::Turn::id);
  const bool unfounded = candidate.scope == index::Scope::team ||
                         (candidate.scope == index::Scope::global && !everywhere.match(turn->text)) ||
                         (candidate.scope == index::Scope::workspace && candidate.paths.empty());
  if (unfounded) candidate.scope = index::Scope::project;
}


void add_missing_memories(index::Entry& entry, const std::vector<index::Candidate>& others) {
  for (const auto& other : others) {
    if (std::ranges::none_of(entry.memories, [&](const index::Candidate& own) { return own.value == other.value; })) {
      entry.memories.push_back(other);
    }
  }
}

index::Entry completed(EntryInput input, const index::Entry& base) {
  index::Entry entry = std::move(input.entry);
  if (entry.slug.empty()) entry.slug = base.slug;
  if (!input.has_locale) entry.locale = base.locale;
  if (!input.has_importance) entry.importance = base.importance;
  if (entry.concepts.empty()) entry.concepts = base.concepts;
  if (entry.data_points.empty()) entry.data_points = base.data_points;
  if (entry.sections.empty()) entry.sections = base.sections;
  return entry;
}

}  // namespace

std::vector<Refusal> ground_entry(index::Store& store, const index::Vocabulary& vocabulary, const index::Source& source,
                                  std::span<const index::Turn> turns, index::Entry& entry) {
  const gate::ClaimReader reader(vocabulary);
  std::vector<Refusal> refused;
  std::vector<index::Candidate> given = std::exchange(entry.memories, {});
  for (size_t index = 0; index < given.size(); ++index) {
    index::Candidate& candidate = given[index];
    candidate.value = text::publishable_value(candidate.value);
    if (std::string reason = gate::ground(vocabulary, reader, source, turns, candidate); !reason.empty()) {
      refused.push_back({index, candidate.value, std::move(reason)});
      continue;
    }
    std::erase_if(candidate.evidence.supersedes,
                  [&](const auto& id) { return !may_supersede(store, vocabulary, candidate, id); });
    narrow_scope(candidate, turns);
    entry.memories.push_back(std::move(candidate));
  }
  return refused;
}

std::vector<gate::Admitted> write_judged_entry(index::Store& store, dream::EntryWriter& writer,
                                               const index::Source& source, EntryInput input,
                                               const index::Entry& base) {
  index::Database& db = store.db();
  const auto earlier = index::find_entry(db, source.id);
  std::vector<gate::Admitted> admitted = gate::admit(store, writer.vocabulary(), index::working_location(db, source.project), input.entry.memories);
  writer.write(source, completed(std::move(input), base));
  if (earlier && !is_by_rules(*earlier)) {
    index::Entry merged = *index::find_entry(db, source.id);
    add_missing_memories(merged, earlier->memories);
    if (merged.memories.size() == earlier->memories.size()) merged.memories = earlier->memories;
    index::save_entry(db, merged);
  }
  return admitted;
}

Written write_agents_entry(index::Store& store, index::Source read, std::optional<index::RowId> looked_at,
                           EntryInput input) {
  index::Database& db = store.db();
  Written written{.source = std::move(read)};
  index::Source& source = written.source;
  const std::vector<index::Turn> turns = index::turns_of(db, source.id);
  // What has been typed since the agent looked is left to the rules.
  const index::RowId last_turn = turns.empty() ? 0 : turns.back().id;
  const index::RowId seen = looked_at.value_or(last_turn);

  const index::Run run(db, "dream-write", index::Run::Entries::logged);
  dream::EntryWriter writer(store);
  index::Transaction transaction(db);
  input.entry.author = "agent";
  written.refused = ground_entry(store, writer.vocabulary(), source, turns, input.entry);
  index::save_model_progress(db, {source.id, seen});
  index::Entry base = rules::rated_entry(store, source, rules::digest_by_rules(writer.vocabulary(), source, turns));
  const auto earlier = index::find_entry(db, source.id);
  writer.write(source, base);
  if (earlier) index::save_entry(db, *earlier);
  written.admitted =
      write_judged_entry(store, writer, source, std::move(input), earlier && !is_by_rules(*earlier) ? *earlier : base);
  source.extractor = dream::rules_version;
  source.dreamt_to = last_turn;
  index::save_source(db, source);
  transaction.commit();
  return written;
}

}  // namespace cm::reading
