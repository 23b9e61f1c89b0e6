// Loaded rules that do not hold, and a person's answers to them. The answers change the store under the living Run, so
// undo takes them back; publish() then brings the block in step.
#pragma once

#include <optional>
#include <vector>

#include "stages/review/remedies.h"

namespace cm::review {

struct IgnoredRule {
  LoadedRule rule;
  Lapses lapses;  // since the line was there, and since its last remedy
  std::vector<Remedy> remedies;
  Tally so_far;
  bool is_rejected = false;  // it has no row, but can be restored
};

// The most often ignored first. Of every project if none is given.
std::vector<IgnoredRule> ignored_rules(index::Store& store, std::optional<index::RowId> project);

// Of that kind, or else the best. Throws if there is none.
Remedy offered_remedy(const IgnoredRule& ignored, std::optional<RemedyKind> kind);
Remedy own_wording(std::string_view wording);
void take_remedy(index::Store& store, const IgnoredRule& ignored, const Remedy& remedy);

}  // namespace cm::review
