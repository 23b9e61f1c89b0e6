#include "stages/dream/rules.h"

#include <algorithm>

#include "index/usage.h"
#include "stages/dream/digest.h"
#include "stages/dream/extractors.h"

namespace cm {
namespace {

using Extractor = Candidates (*)(const Source&, std::span<const Turn>);

std::vector<Extractor> extractors_for(const Source& source) {
  if (source.kind == "commit") return {extract_commit_messages, extract_structure};
  if (source.kind == "decisions") return {extract_logged_decisions};
  if (source.kind == "memory") return {extract_agent_memory};
  return {extract_statements,    extract_corrections,      extract_accepted_proposals,
          extract_command_fixes, extract_working_commands, extract_structure};
}

// Where two extractors read one turn, the reading that stands alone is the one to keep.
void drop_lesser_readings(Candidates& candidates) {
  const Candidates all = candidates;
  std::erase_if(candidates, [&](const Candidate& one) {
    return std::ranges::any_of(all, [&](const Candidate& other) {
      return other.evidence.turn == one.evidence.turn && other.confidence > one.confidence &&
             (one.evidence.origin != Origin::observed || other.key == one.key) &&
             contains(other.evidence.quote, one.evidence.quote);
    });
  });
}

}  // namespace

Candidates candidates_by_rules(const Vocabulary& vocabulary, const Source& source, std::span<const Turn> turns) {
  Candidates candidates;
  for (const auto extract : extractors_for(source))
    std::ranges::move(extract(source, turns), std::back_inserter(candidates));
  drop_lesser_readings(candidates);
  std::ranges::stable_sort(candidates, {}, [](const Candidate& memory) { return memory.evidence.turn; });
  for (auto& memory : candidates) {
    if (!memory.key.empty()) continue;
    Label label = label_statement(vocabulary, memory.value);
    memory.key = std::move(label.key);
    memory.category = label.category;
  }
  return candidates;
}

Digest digest_by_rules(const Vocabulary& vocabulary, const Source& source, std::span<const Turn> turns) {
  Entry entry{.source = source.id, .memories = candidates_by_rules(vocabulary, source, turns)};
  const ImportanceFactors factors = digest_turns(vocabulary, source, turns, entry);
  return {std::move(entry), factors};
}

Entry rated_entry(Store& store, const Source& source, Digest digest) {
  auto& [entry, factors] = digest;
  compare_with_earlier(store.db(), source, entry.concepts, factors);
  const Usage usage = usage_of(store.db(), source.id);
  factors.uses = usage.hits;
  factors.read_in_depth = usage.pulls > 0;
  entry.importance = rate_importance(factors);
  return std::move(entry);
}

}  // namespace cm
