#include <algorithm>

#include "stages/model/server.h"

namespace cm {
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

}  // namespace cm
