// The back ends that speak HTTP.
#include <algorithm>

#include "base/http.h"
#include "base/unicode.h"
#include "stages/model/backend.h"

namespace cm::model {
namespace {

std::string address_of(std::string_view base, std::string_view path) {
  if (base.ends_with(path)) return std::string(base);
  const std::string_view first_part = path.substr(0, path.find('/', 1));
  if (base.ends_with(first_part)) base.remove_suffix(first_part.size());
  return fmt::format("{}{}", base, path);
}

std::string message_in(const std::string& body) {
  const Json json = Json::try_parse(body).value_or(Json());
  return json["error"]["message"].text(json["error"].text(json["message"].text(body)));
}

Trouble trouble_with(const HttpResponse& response) {
  if (agents::mentions_any(response.body, "data/model/out_of_credit.txt")) return Trouble::down;
  if (response.status == 413) return Trouble::too_long;
  // A request that is larger than a minute's allowance cannot be waited out. Any other 429 can.
  const bool is_a_rate = response.status == 429 && !contains(ascii_lower(response.body), "request too large");
  const Trouble told = is_a_rate ? Trouble::down : agents::trouble_in(response.body);
  return told == Trouble::down && response.is_worth_repeating() ? Trouble::busy : told;
}

[[noreturn]] void report(const HttpResponse& response) {
  ModelFailure failure(trouble_with(response), fmt::format("HTTP {}: {}", response.status, message_in(response.body)),
                       index::Spending{});
  failure.retry_after = response.retry_after();
  throw ModelFailure(failure);
}

// Posts to `path` under the connection's address, which may already end in the path's first part ("/v1"), and gives
// the JSON of a successful response. Anything else is thrown as the ModelFailure that says what to do about it.
Json post_to_server(const Connection& connection, std::string_view path, Strings headers, const Json& body) {
  headers.emplace_back("Content-Type: application/json");
  const HttpResponse response = http_post(address_of(connection.url, path), headers, body.dump(), connection.timeout);
  if (response.unreachable) throw ModelFailure(Trouble::unreachable, "cannot reach the server: " + response.error);
  // Not repeated: the server may still be working on it, and charging for it.
  if (response.timed_out) {
    throw ModelFailure(Trouble::down, fmt::format("timed out after {} s", connection.timeout / one_second));
  }
  if (!response.error.empty()) throw ModelFailure(Trouble::busy, "the connection dropped: " + response.error);
  if (response.status != 200) report(response);
  const auto json = Json::try_parse(response.body);
  if (!json)
    throw ModelFailure(Trouble::down, "the server's response is not JSON: " + response.body, index::Spending{});
  // Gateways pass an upstream error on as a success.
  if (!(*json)["error"].is_null()) report(response);
  return *json;
}

// The system and user messages of a chat request.
Json chat_messages(const Prompt& prompt) {
  return Json::array({Json::object({{"role", "system"}, {"content", prompt.instructions}}),
                      Json::object({{"role", "user"}, {"content", prompt.material}})});
}

}  // namespace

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
  if (reply.cut_off || reply.refused) return reply;
  if (stop != "end_turn") throw ModelFailure(Trouble::nonsense, "the model stopped early: " + stop, reply.spent);
  for (const auto& block : response["content"].items()) {
    if (block["type"].text() == "text") reply.text += block["text"].text();
  }
  return reply;
}

namespace {

// Servers differ in which of these they read, ignore or reject: OpenAI rejects max_tokens, which is the only limit
// that Ollama reads. All are sent, and the one that an error names first is left out.
constexpr auto optional_fields =
    std::to_array<std::string_view>({"max_tokens", "max_completion_tokens", "response_format"});

Json post_what_is_accepted(const Connection& connection, Json request) {
  Strings headers;
  if (!connection.key.empty()) headers.push_back("Authorization: Bearer " + connection.key);
  // An address with a path of its own is the API's root, whatever version it names.
  const bool has_path = connection.url.find('/', connection.url.find("//") + 2) != std::string::npos;
  for (;;) {
    try {
      return post_to_server(connection, has_path ? "/chat/completions" : "/v1/chat/completions", headers, request);
    } catch (const ModelFailure& failure) {
      const std::string_view message = failure.what();
      const auto place = [&](std::string_view field) {
        return request[field].is_null() ? std::string_view::npos : message.find(field);
      };
      const std::string_view named = *std::min_element(optional_fields.begin(), optional_fields.end(),
                                                       [&](auto a, auto b) { return place(a) < place(b); });
      if (failure.trouble != Trouble::down || place(named) == std::string_view::npos) throw;
      request.erase(named);
    }
  }
}

}  // namespace

Reply ask_openai(const Connection& connection, const Prompt& prompt) {
  const Json schema = Json::object({{"name", "answer"}, {"strict", true}, {"schema", prompt.schema}});
  Json request = Json::object({{"messages", chat_messages(prompt)},
                               {"max_completion_tokens", prompt.reply_tokens},
                               {"response_format", Json::object({{"type", "json_schema"}, {"json_schema", schema}})}});
  if (!connection.name.empty()) request.set("model", connection.name);
  if (!connection.url.starts_with("https://api.openai.com")) request.set("max_tokens", prompt.reply_tokens);
  const Json response = post_what_is_accepted(connection, request);

  Reply reply{.spent = {.input_tokens = response["usage"]["prompt_tokens"].integer(),
                        .output_tokens = response["usage"]["completion_tokens"].integer()}};
  if (const auto choices = response["choices"].items(); !choices.empty()) {
    const Json& choice = choices.front();
    reply.text = choice["message"]["content"].text();
    reply.cut_off = choice["finish_reason"].text() == "length";
    reply.refused = choice["finish_reason"].text() == "content_filter" || !choice["message"]["refusal"].text().empty();
  }
  return reply;
}

namespace {

// With room for an estimate that is too low, and in steps, since Ollama loads the model again for each new size.
std::int64_t context_for(const Prompt& prompt) {
  constexpr std::int64_t step = 8192;
  const std::int64_t needed = std::int64_t{estimate_tokens(prompt.whole())} * 3 / 2 + prompt.reply_tokens;
  return (needed / step + 1) * step;
}

}  // namespace

// Left to its defaults, Ollama silently cuts a prompt at about 4,000 tokens, and lets thinking use up the reply.
Reply ask_ollama(const Connection& connection, const Prompt& asked) {
  if (connection.name.empty()) {
    throw ModelFailure(Trouble::unreachable, "name a model: cm config set model.backend ollama:NAME");
  }
  // Its cloud and MLX runners ignore `format`, as do some models when they do not think.
  Prompt prompt = asked;
  prompt.instructions += "\nAnswer with JSON alone, in this schema:\n" + prompt.schema.dump();
  // gpt-oss cannot stop thinking, and says nothing when told to.
  const Json think = contains(connection.name, "gpt-oss") ? Json("low") : Json(false);
  const Json options = Json::object({{"num_ctx", context_for(prompt)}, {"num_predict", prompt.reply_tokens}});
  const Json response = post_to_server(connection, "/api/chat", {},
                                       Json::object({{"model", connection.name},
                                                     {"messages", chat_messages(prompt)},
                                                     {"format", prompt.schema},
                                                     {"stream", false},
                                                     {"think", think},
                                                     {"truncate", false},
                                                     {"shift", false},
                                                     {"options", options}}));
  return {.text = response["message"]["content"].text(),
          .spent = {.input_tokens = response["prompt_eval_count"].integer(),
                    .output_tokens = response["eval_count"].integer()},
          .cut_off = response["done_reason"].text() == "length"};
}

}  // namespace cm::model
