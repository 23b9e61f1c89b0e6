// How much of one statement's TF-IDF weight another has.
#pragma once

#include "index/tfidf.h"
#include "stages/gate/claim.h"

namespace cm {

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
Overlap overlap(const Claim& claim, const Claim& other, const TfIdf& collection, const WordRange* differing = nullptr);

}  // namespace cm
