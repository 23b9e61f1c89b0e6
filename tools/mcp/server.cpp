#include "tools/mcp/server.h"

#include <algorithm>
#include <cstdio>
#include <optional>

#include "base/error.h"
#include "base/resources.h"
#include "tools/hook/call.h"
#include "tools/mcp/schema.h"

namespace cm::mcp {
namespace {

constexpr size_t largest_message = size_t{4} << 20U;

enum class Fault { not_json = -32700, bad_request = -32600, unknown_method = -32601, bad_parameters = -32602 };

Json failure(Fault fault, std::string_view message) {
  return Json::object({{"error", Json::object({{"code", static_cast<int>(fault)}, {"message", message}})}});
}

Json success(const Json& result) {
  return Json::object({{"result", result}});
}

Json addressed(const Json& id, Json outcome) {
  return outcome.set("jsonrpc", "2.0").set("id", id);
}

Json tool_result(std::string_view text, bool failed) {
  return success(Json::object(
      {{"content", Json::array({Json::object({{"type", "text"}, {"text", text}})})}, {"isError", failed}}));
}

// Keeps one byte more than a message may have, so that the caller can tell.
std::optional<std::string> read_line() {
  std::string line;
  for (int byte = std::getchar(); byte != '\n'; byte = std::getchar()) {
    if (byte == EOF) return line.empty() ? std::nullopt : std::optional(line);
    if (line.size() <= largest_message) line.push_back(static_cast<char>(byte));
  }
  return line;
}

class Server {
 public:
  explicit Server(McpService service) : service_(std::move(service)) {}

  // Null if no answer is due.
  Json answer_line(const std::string& line) const {
    if (line.size() > largest_message) return addressed({}, failure(Fault::bad_request, "a message may have 4 MB"));
    if (trim(without_bom(line)).empty()) return {};
    const auto message = hook::parse_from_agent(line);
    if (!message) return addressed({}, failure(Fault::not_json, "the line is not JSON"));
    if (message->items().empty()) return answer(*message);
    Json answers = Json::array();
    for (const Json& each : message->items()) {
      if (const Json one = answer(each); !one.is_null()) answers.push(one);
    }
    return answers.items().empty() ? Json() : answers;
  }

 private:
  Json answer(const Json& message) const {
    if (!message["method"].is_text()) {
      const bool is_response = !message["result"].is_null() || !message["error"].is_null();
      return is_response ? Json()
                         : addressed(message["id"], failure(Fault::bad_request, "expected an object with a method"));
    }
    if (message["id"].is_null()) return {};
    return addressed(message["id"], outcome_of(message["method"].text(), message["params"]));
  }

  Json outcome_of(const std::string& method, const Json& parameters) const {
    if (method == "initialize") return success(greeting(parameters["protocolVersion"].text()));
    if (method == "ping") return success(Json::object());
    if (method == "tools/list") return success(Json::object({{"tools", service_.tools}}));
    if (method == "tools/call") return call(parameters["name"].text(), parameters["arguments"]);
    // Clients probe with server/discover, and go on to initialize after this answer.
    return failure(Fault::unknown_method, "no method " + method);
  }

  Json greeting(const std::string& asked) const {
    const Strings known{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};
    Json result = Json::object({{"protocolVersion", contains(known, asked) ? asked : known.front()},
                                {"capabilities", Json::object({{"tools", Json::object()}})},
                                {"serverInfo", Json::object({{"name", "cm"}, {"version", version()}})}});
    if (!service_.instructions.empty()) result.set("instructions", service_.instructions);
    return result;
  }

  // What goes wrong in a tool is its result, so that the model reads it and can do better.
  Json call(const std::string& name, const Json& arguments) const {
    const std::vector<Json> tools = service_.tools.items();
    const auto tool = std::ranges::find(tools, name, [](const Json& each) { return each["name"].text(); });
    if (tool == tools.end()) return failure(Fault::bad_parameters, "no tool " + name);
    try {
      check_arguments(arguments, (*tool)["inputSchema"]);
      return tool_result(service_.run(name, arguments), false);
    } catch (const std::exception& error) {
      return tool_result(error.what(), true);
    }
  }

  McpService service_;
};

}  // namespace

void serve_mcp(McpService service) {
  const Server server(std::move(service));
  while (const auto line = read_line()) {
    const Json answer = server.answer_line(*line);
    if (answer.is_null()) continue;
    std::puts(answer.dump().c_str());
    if (std::fflush(stdout) != 0) return;
  }
}

}  // namespace cm::mcp
