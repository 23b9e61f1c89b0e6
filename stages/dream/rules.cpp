#include "stages/dream/rules.h"

#include <algorithm>
#include <array>

#include "index/entries.h"
#include "stages/dream/digest.h"
#include "stages/dream/extractors.h"

namespace cm {
namespace {

constexpr std::array extractors{extract_statements};

}  // namespace

Entry dream_by_rules(Store& store, const Vocabulary& vocabulary, const Source& source, std::span<const Turn> turns) {
  Entry entry{.source = source.id};
  for (const auto extract : extractors) std::ranges::move(extract(source, turns), std::back_inserter(entry.memories));
  std::ranges::stable_sort(entry.memories, {}, [](const Candidate& memory) { return memory.evidence.turn; });
  for (auto& memory : entry.memories) {
    if (!memory.key.empty()) continue;
    Label label = label_statement(vocabulary, memory.value);
    memory.key = std::move(label.key);
    memory.category = label.category;
  }

  ImportanceFactors factors = digest_turns(vocabulary, source, turns, entry);
  compare_with_earlier(store.db(), source, entry.concepts, factors);
  if (const auto stored = find_entry(store.db(), source.id)) {
    factors.uses = stored->importance.factors["uses"].integer();
    factors.read_in_depth = factors.read_in_depth || stored->importance.factors["read_in_depth"].boolean();
  }
  entry.importance = rate_importance(factors);
  return entry;
}

}  // namespace cm
