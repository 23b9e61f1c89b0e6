// Finds the clauses of one message that may outlive the task, and says how sure it is of each.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cm::rules {

// Below this a clause is not worth a place in the pool.
inline constexpr double pool_confidence = 0.28;
// The most that anything doubtful gets: under the default for publishing.
inline constexpr double review_confidence = 0.65;

struct TypedStatement {
  std::string_view quote;  // points into the message
  std::string value;
  std::string_view form;  // the name of its strongest form
  double confidence = 0;
  bool stands_alone = true;
  bool of_one_task = false;  // an order, or tied to the moment: saying it in every conversation does not make it a rule
};

// `is_correction`: the message follows an interruption or a refused tool call.
std::vector<TypedStatement> find_statements(std::string_view text, bool is_correction = false);

}  // namespace cm::rules
