// What models have cost and read. None of it is logged, so `cm undo` neither refunds a call nor repeats it.
#pragma once

#include <string>
#include <string_view>

#include "index/database.h"

namespace cm::index {

struct Spending {
  std::int64_t calls = 0;
  std::int64_t input_tokens = 0;
  std::int64_t output_tokens = 0;
  double cost_usd = 0;

  std::int64_t tokens() const { return input_tokens + output_tokens; }
};

// A call is booked before it is made, so that it counts even if cm is killed, and settled when its cost is known.
RowId book_call(Database& db, std::string_view model, std::int64_t input_tokens);
void settle_call(Database& db, RowId call, const Spending& spent);
void cancel_call(Database& db, RowId call);
Spending spending_since(Database& db, Time start);

struct ModelProgress {
  std::string source;
  RowId read_to = 0;
  std::string problem;
  int failures = 0;
};

ModelProgress model_progress(Database& db, std::string_view source);
void save_model_progress(Database& db, const ModelProgress& progress);
// The project's sources with a person's or a script's turns that the rules have read and no model has, oldest first.
Strings sources_unread_by_model(Database& db, RowId project);

}  // namespace cm::index
