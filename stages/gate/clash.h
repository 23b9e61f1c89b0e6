// Finds where two statements could not both hold, if they are about the same thing.
#pragma once

#include <string>
#include <vector>

#include "stages/gate/claim.h"

namespace cm {

enum class ClashKind { negation, rival, number, path, name };

struct WordRange {
  size_t first = 1;
  size_t last = 0;

  bool holds(const ClaimTerm& term) const { return first <= last && term.first <= last && term.last >= first; }
};

struct Clash {
  ClashKind kind = ClashKind::negation;
  std::string why;  // "negated", "npm against pnpm"
  WordRange left;   // the words that differ; none for a negation
  WordRange right;
  bool is_explicit = false;  // the numbers have one unit, or a statement says what the rivals are for
};

std::vector<Clash> clashes_between(const Claim& left, const Claim& right);

// The kinds of scope in which the two differ, as one about unit tests differs from one about end-to-end tests.
std::vector<Clash> scopes_apart(const Claim& left, const Claim& right);

}  // namespace cm
