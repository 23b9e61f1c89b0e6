// Finds the clauses of one message that may outlive the task, and says how sure it is of each.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace cm {

// Below this a clause is not worth a place in the pool.
inline constexpr double pool_confidence = 0.32;
// The most that anything doubtful gets: under the default for publishing.
inline constexpr double review_confidence = 0.65;

struct TypedStatement {
  std::string_view quote;  // points into the message
  std::string value;
  double confidence = 0;
  bool stands_alone = true;
  Strings cues;  // the form, then the signals that moved it
};

// `is_correction`: the message follows an interruption or a refused tool call.
std::vector<TypedStatement> find_statements(std::string_view message, bool is_correction = false);

}  // namespace cm
