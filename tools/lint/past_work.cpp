#include "tools/lint/past_work.h"

#include <algorithm>

#include "base/unicode.h"
#include "index/sources.h"

namespace cm::lint {

PastWork::PastWork(const LintScope& scope) {
  constexpr size_t most_conversations = 100;
  index::Database& db = scope.store.db();
  Strings roots = index::roots_of(db, scope.project.id);
  // A working tree may lie inside another.
  std::ranges::sort(roots, std::greater());
  std::vector<index::Source> sources = index::list_sources(db, scope.project.id);
  for (auto source = sources.rbegin(); source != sources.rend() && conversations_.size() < most_conversations;
       ++source) {
    if (!source->parent.empty() || agents::find_agent(source->kind) == nullptr) continue;
    std::vector<Part> parts{{*source}};
    for (auto& child : index::children_of(db, source->id)) parts.push_back({std::move(child)});
    bool has_worked = false;
    for (auto& part : parts) {
      part.turns = index::turns_of(db, part.source.id);
      for (auto& turn : part.turns) {
        if (!turn.is_of_a_file()) continue;
        const auto root = std::ranges::find_if(roots, [&](const auto& one) { return is_within(turn.text, one); });
        if (root == roots.end()) continue;
        turn.text = Path(turn.text).lexically_relative(*root);
        has_worked = true;
      }
    }
    if (has_worked) conversations_.push_back(std::move(parts));
  }
}

std::vector<index::Evidence> PastWork::where(const Test& test, const Test& unless) const {
  constexpr size_t longest_receipt = 200;
  std::vector<index::Evidence> found;
  for (const auto& parts : conversations_) {
    if (unless && std::ranges::any_of(parts, [&](const Part& part) { return std::ranges::any_of(part.turns, unless); }))
      continue;
    for (const auto& part : parts) {
      const auto turn = std::ranges::find_if(part.turns, test);
      if (turn == part.turns.end()) continue;
      found.push_back(index::evidence_from(part.source, *turn, shorten(turn->text, longest_receipt), turn->origin));
      break;
    }
  }
  return found;
}

}  // namespace cm::lint
