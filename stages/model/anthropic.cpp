#include "stages/model/server.h"

namespace cm {

// Newer models reject sampling parameters and a prefilled reply, so neither is sent.
Reply ask_anthropic(const Connection& connection, const Prompt& prompt) {
  if (connection.key.empty()) {
    throw ModelFailure(Trouble::unreachable, "no key: set ANTHROPIC_API_KEY, or model.anthropic_key_command");
  }
  const Json format = Json::object({{"type", "json_schema"}, {"schema", prompt.schema}});
  const Json response = post_to_server(
      connection, "/v1/messages", {"x-api-key: " + connection.key, "anthropic-version: 2023-06-01"},
      Json::object({{"model", connection.name},
                    {"max_tokens", prompt.reply_tokens},
                    {"system", prompt.instructions},
                    {"messages", Json::array({Json::object({{"role", "user"}, {"content", prompt.material}})})},
                    {"output_config", Json::object({{"format", format}})}}));

  const std::string stop = response["stop_reason"].text();
  Reply reply{.spent = {.input_tokens = response["usage"]["input_tokens"].integer(),
                        .output_tokens = response["usage"]["output_tokens"].integer()},
              .cut_off = stop == "max_tokens" || stop == "model_context_window_exceeded",
              .refused = stop == "refusal"};
  if (stop != "end_turn") return reply;
  for (const auto& block : response["content"].items()) {
    if (block["type"].text() == "text") reply.text += block["text"].text();
  }
  return reply;
}

}  // namespace cm
