// Finds where two statements could not both hold, if they are about the same thing.
#pragma once

#include <string>
#include <vector>

#include "index/tfidf.h"
#include "stages/gate/claim.h"

namespace cm::gate {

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

// How much of one statement's TF-IDF weight another has.

struct Overlap {
  double total = 0;
  double shared = 0;
  double longest_gap = 0;  // the weight of the longest run of terms that the other lacks
  bool has_key_term = false;

  bool lacks_key_term = false;
  bool lacks_listed_term = false;  // a key term that the vocabulary would have found in any spelling
  bool lacks_last_key_term = false;

  // `bridge` is the weight of something further that the two have in common.
  double share(double bridge = 0) const { return total + bridge > 0 ? (shared + bridge) / (total + bridge) : 0; }
};

// `collection` tells which terms are rare. With `differing`, those words are left out and stances are not minded.
Overlap overlap(const Claim& claim, const Claim& other, const index::TfIdf& collection,
                const WordRange* differing = nullptr);

}  // namespace cm::gate
