#include "stages/model/server.h"

#include <algorithm>

#include "base/http.h"
#include "base/resources.h"

namespace cm {
namespace {

bool mentions_any(std::string_view text, std::string_view list) {
  const std::string lower = ascii_lower(text);
  const Strings phrases = list_resource(list);
  return std::any_of(phrases.begin(), phrases.end(), [&](const auto& phrase) { return contains(lower, phrase); });
}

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

[[noreturn]] void report(const HttpResponse& response) {
  const std::string message = fmt::format("HTTP {}: {}", response.status, message_in(response.body));
  if (mentions_any(response.body, "data/model/out_of_credit.txt")) throw ModelFailure(Trouble::down, message);
  if (response.status == 413 || (response.status != 429 && tells_of_overflow(response.body))) {
    throw ModelFailure(Trouble::too_long, message);
  }
  if (response.status != 408 && response.status != 429 && response.status < 500) {
    throw ModelFailure(Trouble::down, message);
  }
  const auto header = response.headers.find("retry-after");
  const double seconds = header == response.headers.end() ? 0 : parse_number(header->second).value_or(0);
  throw ModelFailure(Trouble::busy, message, static_cast<Time>(std::clamp(seconds, 0.0, 1e6) * one_second));
}

}  // namespace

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
  if (!json) throw ModelFailure(Trouble::down, "the server's response is not JSON: " + response.body);
  // Gateways pass an upstream error on as a success.
  if (!(*json)["error"].is_null()) report(response);
  return *json;
}

Json chat_messages(const Prompt& prompt) {
  return Json::array({Json::object({{"role", "system"}, {"content", prompt.instructions}}),
                      Json::object({{"role", "user"}, {"content", prompt.material}})});
}

bool tells_of_overflow(std::string_view error) {
  return mentions_any(error, "data/model/overflow.txt");
}

}  // namespace cm
