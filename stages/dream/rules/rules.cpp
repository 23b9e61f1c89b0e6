#include "stages/dream/rules/rules.h"

#include <algorithm>

#include "index/usage.h"
#include "stages/dream/rules/digest.h"
#include "stages/dream/rules/extractors.h"
#include "stages/gate/label.h"

namespace cm::rules {
namespace {

using Extractor = Candidates (*)(const index::Source&, std::span<const index::Turn>);

std::vector<Extractor> extractors_for(const index::Source& source) {
  if (source.kind == index::commit_kind) return {extract_commit_messages, extract_structure};
  if (source.kind == index::decisions_kind) return {extract_logged_decisions};
  if (source.kind == index::memory_kind) return {extract_agent_memory};
  return {extract_statements,    extract_corrections,      extract_accepted_proposals,
          extract_command_fixes, extract_working_commands, extract_structure};
}

// Of two readings of one command, or of a correction that names what it pointed at, the surer one stays.
void drop_lesser_readings(Candidates& candidates) {
  const Candidates all = candidates;
  std::erase_if(candidates, [&](const index::Candidate& one) {
    return std::ranges::any_of(all, [&](const index::Candidate& other) {
      const bool is_rival = one.evidence.origin == index::Origin::observed
                                ? other.key == one.key
                                : one.key.empty() && !other.key.empty() && !one.evidence.doubt.empty();
      return other.evidence.turn == one.evidence.turn && is_rival &&
             contains(other.evidence.quote, one.evidence.quote) &&
             std::pair(other.evidence.grade, other.evidence.confidence) >
                 std::pair(one.evidence.grade, one.evidence.confidence);
    });
  });
}

}  // namespace

Candidates candidates_by_rules(const index::Vocabulary& vocabulary, const index::Source& source,
                               std::span<const index::Turn> turns) {
  Candidates candidates;
  for (const auto extract : extractors_for(source))
    std::ranges::move(extract(source, turns), std::back_inserter(candidates));
  drop_lesser_readings(candidates);
  std::ranges::stable_sort(candidates, {}, [](const index::Candidate& memory) { return memory.evidence.turn; });
  for (auto& memory : candidates) {
    if (!memory.key.empty()) continue;
    gate::Label label = gate::label_statement(vocabulary, memory.value);
    memory.key = std::move(label.key);
    memory.category = label.category;
  }
  return candidates;
}

Digest digest_by_rules(const index::Vocabulary& vocabulary, const index::Source& source,
                       std::span<const index::Turn> turns) {
  index::Entry entry{.source = source.id, .memories = candidates_by_rules(vocabulary, source, turns)};
  const index::ImportanceFactors factors = digest_turns(vocabulary, source, turns, entry);
  return {std::move(entry), factors};
}

index::Entry rated_entry(index::Store& store, const index::Source& source, Digest digest) {
  auto& [entry, factors] = digest;
  const index::Usage usage = index::usage_of(store.db(), source.id);
  factors.uses = usage.hits;
  factors.read_in_depth = usage.pulls > 0;
  entry.importance = index::rate_importance(factors);
  return std::move(entry);
}

}  // namespace cm::rules
