#include "stages/model/model.h"

#include <algorithm>
#include <chrono>
#include <thread>

#include "base/hash.h"
#include "base/unicode.h"
#include "stages/model/budget.h"
#include "stages/model/find_json.h"
#include "stages/read/redact.h"

namespace cm {
namespace {

// A server that asks for more is left until the next run.
constexpr Time longest_wait = 2 * one_minute;

Json answer_in(const Reply& reply, const ReadAnswer& read) {
  if (reply.refused) throw ModelFailure(Trouble::nonsense, "the model refused to answer");
  if (reply.cut_off) throw ModelFailure(Trouble::nonsense, "the reply was cut off (model.reply_tokens)");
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
  return shorten(one_line(redact(to_valid_utf8(keyless))), most_bytes);
}

Model::Model(Store& store, std::string_view setting)
    : store_(store), choice_(ModelChoice::parse(store.settings.text(setting), store.settings)) {}

std::string Model::fingerprint() const {
  const std::string_view url_setting = choice_.backend->url_setting;
  const std::string url = url_setting.empty() ? "" : store_.settings.text(url_setting);
  return hash_hex(join({label(), choice_.name, url}, "\n"));
}

Json Model::ask(Prompt prompt, const ReadAnswer& read) {
  prompt.reply_tokens = store_.settings.integer("model.reply_tokens");
  try {
    if (!connection_) connection_ = choice_.connect(store_.settings);
    const Reply reply = call_with_repeats(prompt);
    spent_.calls += reply.spent.calls;
    spent_.input_tokens += reply.spent.input_tokens;
    spent_.output_tokens += reply.spent.output_tokens;
    return answer_in(reply, read);
  } catch (const ModelFailure& failure) {
    throw ModelFailure(failure.trouble, safe_message(failure.what(), connection_ ? connection_->key : ""));
  } catch (const Error& error) {
    throw ModelFailure(Trouble::down, safe_message(error.what()));
  }
}

Reply Model::call_with_repeats(const Prompt& prompt) {
  auto backoff = static_cast<Time>(store_.settings.number("model.backoff_seconds") * one_second);
  for (std::int64_t repeats = store_.settings.integer("model.retries");; --repeats, backoff *= 2) {
    try {
      return call_within_cap(store_, label(), estimate_tokens(prompt.whole()),
                             [&] { return choice_.backend->ask(*connection_, prompt); });
    } catch (const ModelFailure& failure) {
      const Time wait = std::max(backoff, failure.retry_after);
      if (failure.trouble != Trouble::busy || repeats == 0 || wait > longest_wait) throw;
      std::this_thread::sleep_for(std::chrono::milliseconds(wait));
    }
  }
}

std::string Model::cache_key(std::string_view question) const {
  return fingerprint() + hash_hex(question);
}

std::optional<Json> Model::recall(std::string_view question) {
  return cached_answer(store_.db(), cache_key(question));
}

void Model::keep(std::string_view question, const Json& answer, const Strings& sources) {
  cache_answer(store_.db(), cache_key(question), answer, sources);
}

}  // namespace cm
