// The scale from 1 to 10 of entries and memories, and the rubric that rates an entry, whatever its source.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "index/database.h"

namespace cm::index {

struct Points {
  double worth = 0;
  bool earned = true;
};
// The sum of those that were earned, rounded and kept on the scale.
int score_of(std::initializer_list<Points> points);

// 1 from 3 uses, 2 from 10: steps of half a power of ten.
int points_for_use(std::int64_t uses);

struct ImportanceFactors {
  std::int64_t uses = 0;       // see points_for_use()
  bool read_in_depth = false;  // +1
  bool measurements = false;   // +2 for any of these three
  bool root_cause = false;
  bool named_decision = false;
  bool novel = false;      // +2: covers a concept new to the index
  bool evergreen = false;  // +1
  bool redundant = false;  // -2: a flagship already covers it
  // -1: unlike a conversation, it is written to be new or to last. At the same start half would be flagships.
  bool is_article = false;
  bool sustained = false;  // +1: took several requests, or many steps
  bool chore = false;      // -1: little was asked for but upkeep
};

// The score, with the factors that apply under their field names.
Importance rate_importance(const ImportanceFactors& factors);

// Replaces what usage adds to a score, and keeps the rest, also where a model gave it.
Importance with_usage(Importance importance, std::int64_t uses, bool read_in_depth);

// What rate_importance() was given for a conversation.
ImportanceFactors factors_of(const Importance& importance);

// False if its author gave it a score of their own, which then stands.
bool is_rated_by_rubric(const Entry& entry);

}  // namespace cm::index
