// What might make an ignored rule hold.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "stages/review/lapses.h"

namespace cm::review {

enum class RemedyKind {
  check,  // hooks enforce it
  word,   // a sharper wording takes the line's place
  move,   // it becomes a path rule
};
constexpr auto names_of(RemedyKind /*tag*/) {
  return std::to_array<std::string_view>({"check", "word", "move"});
}

struct Remedy {
  RemedyKind kind = RemedyKind::check;
  std::vector<index::Check> checks;
  std::vector<index::Evidence> firings;  // of the checks, replayed over the history
  std::string wording;
  Strings paths;
};

// Best first, and none that is taken already.
std::vector<Remedy> remedies_for(const LoadedRule& rule, const Lapses& lapses, Replay& replay);

// The latest few firings.
std::span<const index::Evidence> examples_of(const Remedy& remedy);
// One sentence, for the person who decides.
std::string describe(const Remedy& remedy);
// {kind, text, checks, fired, examples, wording, paths}
Json to_json(const Remedy& remedy);

}  // namespace cm::review
