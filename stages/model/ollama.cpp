#include "base/unicode.h"
#include "stages/model/server.h"

namespace cm {
namespace {

// With room for an estimate that is too low, and in steps, since Ollama loads the model again for each new size.
std::int64_t context_for(const Prompt& prompt) {
  constexpr std::int64_t step = 8192;
  const std::int64_t needed = std::int64_t{estimate_tokens(prompt.whole())} * 3 / 2 + prompt.reply_tokens;
  return (needed / step + 1) * step;
}

}  // namespace

// Left to its defaults, Ollama silently cuts a prompt at about 4,000 tokens.
Reply ask_ollama(const Connection& connection, const Prompt& prompt) {
  if (connection.name.empty()) {
    throw ModelFailure(Trouble::unreachable, "name a model: cm config set model.backend ollama:NAME");
  }
  const Json options = Json::object({{"num_ctx", context_for(prompt)}, {"num_predict", prompt.reply_tokens}});
  const Json response = post_to_server(connection, "/api/chat", {},
                                       Json::object({{"model", connection.name},
                                                     {"messages", chat_messages(prompt)},
                                                     {"format", prompt.schema},
                                                     {"stream", false},
                                                     {"truncate", false},
                                                     {"options", options}}));
  return {.text = response["message"]["content"].text(),
          .spent = {.input_tokens = response["prompt_eval_count"].integer(),
                    .output_tokens = response["eval_count"].integer()},
          .cut_off = response["done_reason"].text() == "length"};
}

}  // namespace cm
