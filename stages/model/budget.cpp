#include "stages/model/budget.h"

#include "base/unicode.h"

namespace cm {

Spending spent_today(Store& store) {
  return spending_since(store.db(), now() / one_day * one_day);
}

std::string why_capped(Store& store, std::int64_t tokens, const Spending& planned) {
  const Spending today = spent_today(store);
  const std::int64_t most_calls = store.settings.integer("model.daily_calls");
  const std::int64_t most_tokens = store.settings.integer("model.daily_tokens");
  if (today.calls + planned.calls >= most_calls) {
    return fmt::format("the daily cap of {} is reached (model.daily_calls)", count_of(most_calls, "call"));
  }
  if (today.tokens() + planned.tokens() + tokens > most_tokens) {
    return fmt::format("the daily cap of {} is reached (model.daily_tokens)", count_of(most_tokens, "token"));
  }
  return {};
}

Reply call_within_cap(Store& store, std::string_view model, std::int64_t input_tokens,
                      const std::function<Reply()>& call) {
  Transaction booking(store.db());
  if (const std::string why = why_capped(store, input_tokens); !why.empty()) throw ModelFailure(Trouble::capped, why);
  const RowId booked = book_call(store.db(), model, input_tokens);
  booking.commit();
  try {
    Reply reply = call();
    reply.spent.calls = 1;
    if (reply.spent.input_tokens <= 0) reply.spent.input_tokens = input_tokens;
    if (reply.spent.output_tokens <= 0) reply.spent.output_tokens = estimate_tokens(reply.text);
    settle_call(store.db(), booked, reply.spent);
    return reply;
  } catch (const ModelFailure& failure) {
    if (failure.trouble == Trouble::unreachable) cancel_call(store.db(), booked);
    // A request that was turned away costs no tokens.
    if (failure.trouble == Trouble::busy || failure.trouble == Trouble::too_long) settle_call(store.db(), booked, {});
    throw;
  }
}

}  // namespace cm
