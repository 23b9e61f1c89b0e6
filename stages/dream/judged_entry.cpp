#include "stages/dream/judged_entry.h"

#include <algorithm>

#include "base/error.h"
#include "index/entries.h"
#include "index/memories.h"
#include "index/model_ledger.h"
#include "index/runs.h"
#include "index/sources.h"
#include "stages/dream/cascade.h"
#include "stages/dream/exchanges.h"
#include "stages/dream/grounding.h"
#include "stages/dream/guesses.h"
#include "stages/dream/rules.h"
#include "stages/dream/support.h"
#include "stages/gate/wording.h"
#include "stages/model/patterns.h"
#include "stages/read/read.h"

namespace cm {
namespace {

bool is_by_rules(const Entry& entry) {
  return entry.author == Entry().author;
}

// A model that names the wrong id must not retire an unrelated memory.
bool may_supersede(Store& store, const Vocabulary& vocabulary, const Candidate& candidate, const std::string& id) {
  const auto other = find_memory(store.db(), id);
  return other && share_of_terms(vocabulary, other->key + " " + other->value,
                                 join({candidate.key, candidate.value, candidate.evidence.quote}, " ")) > 0;
}

// No wider than the person said.
void narrow_scope(Candidate& candidate, std::span<const Turn> turns) {
  static const Patterns everywhere("data/model/everywhere.txt");
  const auto turn = std::ranges::find(turns, candidate.evidence.turn, &Turn::id);
  const bool unfounded = candidate.scope == Scope::team ||
                         (candidate.scope == Scope::global && !everywhere.match(turn->text)) ||
                         (candidate.scope == Scope::workspace && candidate.paths.empty());
  if (unfounded) candidate.scope = Scope::project;
}

// How far the source was read when the agent looked at it; nothing if it had not been.
std::optional<RowId> last_stored_turn(Database& db, std::string_view name) {
  try {
    const std::vector<Turn> turns = turns_of(db, resolve_source(db, name).id);
    return turns.empty() ? std::nullopt : std::optional(turns.back().id);
  } catch (const Error&) {
    return std::nullopt;
  }
}

// The agent sees no tool events, and its silence does not outweigh an explicit order.
bool still_counts(const Candidate& by_rules, const Entry& agents, RowId seen, bool agent_outranks) {
  const Evidence& evidence = by_rules.evidence;
  if (evidence.turn > seen || !is_from_a_person(evidence.origin)) return true;
  const bool was_judged =
      std::ranges::any_of(agents.memories, [&](const Candidate& own) { return own.evidence.turn == evidence.turn; });
  return !was_judged && (!agent_outranks || by_rules.confidence >= explicit_confidence);
}

void add_missing_memories(Entry& entry, const std::vector<Candidate>& others) {
  for (const auto& other : others) {
    if (std::ranges::none_of(entry.memories, [&](const Candidate& own) { return own.value == other.value; })) {
      entry.memories.push_back(other);
    }
  }
}

Entry completed(EntryInput input, const Entry& base) {
  Entry entry = std::move(input.entry);
  if (entry.slug.empty()) entry.slug = base.slug;
  if (!input.has_locale) entry.locale = base.locale;
  if (!input.has_importance) entry.importance = base.importance;
  if (entry.concepts.empty()) entry.concepts = base.concepts;
  if (entry.data_points.empty()) entry.data_points = base.data_points;
  if (entry.sections.empty()) entry.sections = base.sections;
  return entry;
}

}  // namespace

std::vector<Refusal> ground_entry(Store& store, const Vocabulary& vocabulary, const Source& source,
                                  std::span<const Turn> turns, Entry& entry) {
  const ClaimReader reader(vocabulary);
  std::vector<Refusal> refused;
  std::vector<Candidate> given = std::exchange(entry.memories, {});
  for (size_t index = 0; index < given.size(); ++index) {
    Candidate& candidate = given[index];
    candidate.value = publishable_value(candidate.value);
    if (std::string reason = ground(vocabulary, reader, source, turns, candidate); !reason.empty()) {
      refused.push_back({index, candidate.value, std::move(reason)});
      continue;
    }
    std::erase_if(candidate.supersedes,
                  [&](const auto& id) { return !may_supersede(store, vocabulary, candidate, id); });
    narrow_scope(candidate, turns);
    entry.memories.push_back(std::move(candidate));
  }
  return refused;
}

std::vector<Admitted> write_judged_entry(Store& store, EntryWriter& writer, const Source& source, EntryInput input,
                                         const Entry& base) {
  Database& db = store.db();
  const auto earlier = find_entry(db, source.id);
  std::vector<Admitted> admitted = writer.write(source, completed(std::move(input), base));
  for (const auto& result : admitted) {
    // A memory that is held lends nothing to a guess that it happens to match.
    if (result.fate != Fate::blocked && !result.memory.held) mark_backed_by_model(db, result.memory.id);
  }
  if (earlier && !is_by_rules(*earlier)) {
    Entry merged = *find_entry(db, source.id);
    add_missing_memories(merged, earlier->memories);
    if (merged.memories.size() == earlier->memories.size()) merged.memories = earlier->memories;
    save_entry(db, merged);
  }
  return admitted;
}

Entry defer_to_model(Store& store, const Source& source, Entry by_rules) {
  const RowId read_to = model_progress(store.db(), source.id).read_to;
  std::erase_if(by_rules.memories, [&](const Candidate& candidate) {
    const Evidence& evidence = candidate.evidence;
    return evidence.turn <= read_to && is_from_a_person(evidence.origin);
  });
  return by_rules;
}

Written write_agents_entry(Store& store, EntryInput input) {
  Database& db = store.db();
  const std::optional<RowId> looked_at = last_stored_turn(db, input.entry.source);
  Written written{.source = fresh_source(store, input.entry.source)};
  Source& source = written.source;
  const std::vector<Turn> turns = turns_of(db, source.id);
  // What has been typed since the agent looked is left to the rules.
  const RowId last_turn = turns.empty() ? 0 : turns.back().id;
  const RowId seen = looked_at.value_or(last_turn);

  const Run run(db, "dream-write", Run::Entries::logged);
  EntryWriter writer(store);
  Transaction transaction(db);
  input.entry.author = "agent";
  written.refused = ground_entry(store, writer.vocabulary(), source, turns, input.entry);
  save_model_progress(db, {source.id, seen});
  Entry base = rated_entry(store, source, digest_by_rules(writer.vocabulary(), source, turns));
  const bool outranks = outranks_rules(input.entry, std::ssize(written.refused));
  std::erase_if(base.memories,
                [&](const Candidate& found) { return !still_counts(found, input.entry, seen, outranks); });
  const auto earlier = find_entry(db, source.id);
  written.admitted =
      write_judged_entry(store, writer, source, std::move(input), earlier && !is_by_rules(*earlier) ? *earlier : base);
  for (const auto& candidate : base.memories) {
    if (candidate.evidence.turn > source.dreamt_to) writer.admission(source.project).admit(candidate);
  }
  source.extractor = rules_version;
  source.dreamt_to = last_turn;
  save_source(db, source);
  transaction.commit();
  return written;
}

}  // namespace cm
