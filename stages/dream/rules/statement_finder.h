// Finds what one message says that may outlive the task, each with its conditions and exceptions.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <span>
#include "index/records.h"

namespace cm::rules {

struct TypedStatement {
  std::string_view quote;  // whole sentences; points into the message
  std::string value;
  index::Grade grade = index::Grade::guess;  // or order, or retraction
  std::string_view doubt;                    // why something that sounds like an order is a guess
  bool stands_alone = true;
  Strings features;       // what text/worth.h weighs
  double confidence = 0;  // the chance that it is worth keeping, from this message alone
};

// Where a message stands in its conversation.
struct Occasion {
  bool stopped_agent = false;  // it follows an interruption or a refused tool call
  bool opens = false;
};

Occasion occasion_of(std::span<const index::Turn> turns, size_t at);

// All of them, however unlikely.
std::vector<TypedStatement> read_statements(std::string_view text, Occasion occasion = {});

// Those that are worth storing.
std::vector<TypedStatement> find_statements(std::string_view text, Occasion occasion = {});

// Whether it has the form of a rule, a choice or a fact, and nothing ties it to the moment: "Use Redis for caching."
bool is_plain_statement(std::string_view value);

}  // namespace cm::rules
