#include "stages/model/model.h"

#include <algorithm>
#include <chrono>
#include <thread>

#include "base/strings.h"
#include "base/unicode.h"
#include "stages/model/reply_json.h"
#include "text/redact.h"

namespace cm::model {
namespace {

// A server that asks for more is left until the next run.
constexpr int most_repeats = 3;
constexpr Time longest_wait = 2 * one_minute;
// A model's thinking counts against the limit of its reply.
constexpr std::int64_t room_to_think = 8000;
constexpr std::int64_t least_room = 1024;

Json answer_in(const Reply& reply, const ReadAnswer& read) {
  if (reply.refused) throw ModelFailure(Trouble::refused, "it gave no reason");
  if (reply.cut_off) throw ModelFailure(Trouble::too_long, "the reply was cut off (model.reply_tokens)");
  const auto json = find_json(reply.text);
  // The reply itself is not quoted: it may repeat a transcript that is purged later.
  if (!json)
    throw ModelFailure(Trouble::nonsense,
                       trim(reply.text).empty() ? "the reply was empty" : "the reply was not whole JSON");
  try {
    return read(*json);
  } catch (const Error& error) {
    throw ModelFailure(Trouble::nonsense, fmt::format("the reply was not usable: {}", error.what()));
  }
}

}  // namespace

std::string safe_message(std::string_view message, std::string_view key) {
  constexpr size_t most_bytes = 240;
  const std::string keyless = key.empty() ? std::string(message) : replace_all(message, key, "[key]");
  return shorten(one_line(text::redact(to_valid_utf8(keyless))), most_bytes);
}

Model::Model(index::Store& store)
    : store_(store), choice_(ModelChoice::parse(store.settings.text("model.backend"), store.settings)) {}

Json Model::ask(Prompt prompt, const ReadAnswer& read) {
  try {
    if (!connection_) connection_ = choice_.connect(store_.settings);
    return answer_in(call_with_room_that_fits(std::move(prompt)), read);
  } catch (const ModelFailure& failure) {
    const std::string opening = failure.trouble == Trouble::refused ? "the model refused to answer: " : "";
    throw ModelFailure(failure.trouble, safe_message(opening + failure.what(), connection_ ? connection_->key : ""));
  } catch (const Error& error) {
    throw ModelFailure(Trouble::down, safe_message(error.what()));
  }
}

// Servers word their limits in too many ways to read the figures, and a request that is turned away is free.
Reply Model::call_with_room_that_fits(Prompt prompt) {
  const std::int64_t needed = prompt.reply_tokens;
  const std::int64_t most = store_.settings.integer("model.reply_tokens");
  const std::int64_t least = std::max(least_room, needed / 4);
  prompt.reply_tokens = needed > 0 ? std::min(most, needed + room_to_think) : most;
  for (;; prompt.reply_tokens = std::max(least, prompt.reply_tokens / 2)) {
    try {
      return call_with_repeats(prompt);
    } catch (const ModelFailure& failure) {
      const bool was_free = failure.spent && failure.spent->calls == 0;
      const bool may_fit = failure.trouble == Trouble::too_long && agents::blames_reply(failure.what());
      if (!was_free || !may_fit || prompt.reply_tokens <= least) throw;
    }
  }
}

void Model::count(const index::Spending& spent) {
  spent_.calls += spent.calls;
  spent_.input_tokens += spent.input_tokens;
  spent_.output_tokens += spent.output_tokens;
  spent_.cost_usd += spent.cost_usd;
}

Reply Model::call_with_repeats(const Prompt& prompt) {
  auto backoff = static_cast<Time>(store_.settings.number("model.backoff_seconds") * one_second);
  for (int repeats = most_repeats;; --repeats, backoff *= 2) {
    try {
      Reply reply = call_within_cap(store_, label(), estimate_tokens(prompt.whole()),
                                    [&] { return choice_.backend->ask(*connection_, prompt); });
      count(reply.spent);
      return reply;
    } catch (const ModelFailure& failure) {
      count(failure.spent.value_or(index::Spending{}));
      const Time wait = std::max(backoff, failure.retry_after);
      if (failure.trouble != Trouble::busy || repeats == 0 || wait > longest_wait) throw;
      std::this_thread::sleep_for(std::chrono::milliseconds(wait));
    }
  }
}

index::Spending spent_today(index::Store& store) {
  return index::spending_since(store.db(), now() / one_day * one_day);
}

std::string why_capped(index::Store& store, std::int64_t tokens, const index::Spending& planned) {
  const index::Spending today = spent_today(store);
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

Reply call_within_cap(index::Store& store, std::string_view model, std::int64_t input_tokens,
                      const std::function<Reply()>& call) {
  index::Transaction booking(store.db());
  if (const std::string why = why_capped(store, input_tokens); !why.empty()) throw ModelFailure(Trouble::capped, why);
  const index::RowId booked = index::book_call(store.db(), model, input_tokens);
  booking.commit();
  try {
    Reply reply = call();
    reply.spent.calls = 1;
    if (reply.spent.input_tokens <= 0) reply.spent.input_tokens = input_tokens;
    if (reply.spent.output_tokens <= 0) reply.spent.output_tokens = estimate_tokens(reply.text);
    index::settle_call(store.db(), booked, reply.spent);
    return reply;
  } catch (ModelFailure& failure) {
    // Where nobody says, as after a time-out, the prompt may well have been paid for.
    const index::Spending unknown{.input_tokens = failure.trouble == Trouble::unreachable ? 0 : input_tokens};
    index::Spending spent = failure.spent.value_or(unknown);
    if (spent.tokens() == 0) {
      index::cancel_call(store.db(), booked);
    } else {
      spent.calls = 1;
      index::settle_call(store.db(), booked, spent);
    }
    failure.spent = spent;
    throw;
  }
}

}  // namespace cm::model
