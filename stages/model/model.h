// A chosen model, asked for JSON: within the daily cap and with back-off.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "base/json.h"
#include "index/store.h"
#include "stages/model/backend.h"

namespace cm::model {

// Gives the part of a reply's JSON that is wanted, or throws an Error that says what is wrong with it.
using ReadAnswer = std::function<Json(const Json&)>;

class Model {
 public:
  // Throws if model.backend names no back end.
  explicit Model(index::Store& store);

  bool is_chosen() const { return choice_.backend != nullptr; }
  std::string label() const { return choice_.label(); }
  // By this object.
  const index::Spending& spent() const { return spent_; }

  // Throws ModelFailure, whose message is one short line without the key. Call it outside any transaction.
  Json ask(Prompt prompt, const ReadAnswer& read);

 private:
  Reply call_with_room_that_fits(Prompt prompt);
  Reply call_with_repeats(const Prompt& prompt);
  void count(const index::Spending& spent);

  index::Store& store_;
  ModelChoice choice_;
  std::optional<Connection> connection_;
  index::Spending spent_;
};

// A failure's text as it may be shown and stored.
std::string safe_message(std::string_view message, std::string_view key = {});

// The daily cap.

index::Spending spent_today(index::Store& store);

// Why a call of this size may not be made today, after `planned` more has been spent; empty if it may.
std::string why_capped(index::Store& store, std::int64_t tokens, const index::Spending& planned = {});

// Makes one call within the cap and records its cost. Throws ModelFailure, whose `spent` is what was recorded.
Reply call_within_cap(index::Store& store, std::string_view model, std::int64_t input_tokens,
                      const std::function<Reply()>& call);

}  // namespace cm::model
