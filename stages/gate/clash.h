// Finds where two statements could not both hold, if they are about the same thing.
#pragma once

#include <string>
#include <vector>

#include "stages/gate/claim.h"

namespace cm {

enum class ClashKind { negation, rival, number, path, name };

struct Clash {
  ClashKind kind = ClashKind::negation;
  std::string why;  // "negated", "npm against pnpm"
  WordRange left;   // the words that differ; none for a negation
  WordRange right;
  // The numbers have one unit, a statement says what the rivals are for, or the left asks for all that the right
  // forbids.
  bool is_explicit = false;
};

std::vector<Clash> clashes_between(const Claim& left, const Claim& right);

// Apart from the clash, each puts its own word before a noun that both have: access tokens and refresh tokens.
bool are_about_different_kinds(const Claim& left, const Claim& right, const Clash& clash);

// The kinds of scope in which the two differ, as one about unit tests differs from one about end-to-end tests.
std::vector<Clash> scopes_apart(const Claim& left, const Claim& right);

}  // namespace cm
