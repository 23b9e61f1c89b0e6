#include "tools/mcp/server.h"

#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <thread>

#include "base/error.h"
#include "base/resources.h"
#include "tools/hook/call.h"
#include "tools/mcp/schema.h"

namespace cm::mcp {
namespace {

constexpr size_t largest_message = size_t{4} << 20U;

enum class Fault {
  not_json = -32700,
  bad_request = -32600,
  unknown_method = -32601,
  bad_parameters = -32602,
  unknown_version = -32022,
};

// Newest first. The first has no handshake: each request names it.
Strings protocol_versions() {
  return {"2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};
}

Json server_info() {
  return Json::object({{"name", "cm"}, {"version", version()}});
}

Json failure(Fault fault, std::string_view message, const Json& data = {}) {
  Json error = Json::object({{"code", static_cast<int>(fault)}, {"message", message}});
  if (!data.is_null()) error.set("data", data);
  return Json::object({{"error", error}});
}

Json success(const Json& result) {
  return Json::object({{"result", result}});
}

// An error about a message whose id is not known has none: clients reject a null.
Json addressed(const Json& id, Json outcome) {
  if (id.is_text() || id.is_number()) outcome.set("id", id);
  return outcome.set("jsonrpc", "2.0");
}

// Adds what a result has since 2026-07-28. Older clients reject these fields.
Json in_current_form(const std::string& method, const Json& outcome) {
  Json result = outcome["result"];
  if (result.is_null()) return outcome;
  result.set("resultType", "complete")
      .set("_meta", Json::object({{"io.modelcontextprotocol/serverInfo", server_info()}}));
  if (method == "server/discover" || method == "tools/list") result.set("ttlMs", 0).set("cacheScope", "private");
  return success(result);
}

std::vector<Json> messages_in(const Json& line) {
  return line.items().empty() ? std::vector<Json>{line} : line.items();
}

void send(const Json& answer) {
  if (answer.is_null()) return;
  // One call, which holds the stream's lock, since two threads answer.
  std::fputs((answer.dump() + "\n").c_str(), stdout);
  std::fflush(stdout);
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

// The lines that call tools, on their way from the thread that reads to the one that works.
class Backlog {
 public:
  void add(const Json& line) {
    const std::scoped_lock lock(mutex_);
    for (const Json& message : messages_in(line)) cancelled_[message["id"].dump()] = false;
    lines_.push_back(line);
    changed_.notify_one();
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_one();
  }

  // Waits. Nothing once it is closed and empty.
  std::optional<Json> next() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || !lines_.empty(); });
    if (lines_.empty()) return std::nullopt;
    Json line = lines_.front();
    lines_.pop_front();
    return line;
  }

  void finish(const Json& line) {
    const std::scoped_lock lock(mutex_);
    for (const Json& message : messages_in(line)) cancelled_.erase(message["id"].dump());
  }

  void cancel(const Json& id) {
    const std::scoped_lock lock(mutex_);
    if (const auto request = cancelled_.find(id.dump()); request != cancelled_.end()) request->second = true;
  }

  bool is_cancelled(const Json& id) {
    const std::scoped_lock lock(mutex_);
    const auto request = cancelled_.find(id.dump());
    return request != cancelled_.end() && request->second;
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Json> lines_;
  std::map<std::string, bool> cancelled_;  // by the id of each request that is not answered yet
  bool closed_ = false;
};

class Server {
 public:
  explicit Server(McpService service) : service_(std::move(service)) {}

  void serve() {
    std::thread reader([&] {
      while (const auto line = read_line()) take(*line);
      backlog_.close();
    });
    while (const auto line = backlog_.next()) {
      const Json answer = answer_all(*line);
      backlog_.finish(*line);
      send(answer);
    }
    reader.join();
  }

 private:
  void take(const std::string& text) {
    if (text.size() > largest_message)
      return send(addressed({}, failure(Fault::bad_request, "a message may have 4 MB")));
    if (trim(without_bom(text)).empty()) return;
    const auto line = hook::parse_from_agent(text);
    if (!line) return send(addressed({}, failure(Fault::not_json, "the line is not JSON")));
    bool calls_a_tool = false;
    for (const Json& message : messages_in(*line)) {
      const std::string method = message["method"].text();
      if (method == "notifications/cancelled") backlog_.cancel(message["params"]["requestId"]);
      calls_a_tool = calls_a_tool || method == "tools/call";
    }
    if (calls_a_tool) return backlog_.add(*line);
    send(answer_all(*line));
  }

  // Null if no answer is due.
  Json answer_all(const Json& line) {
    if (line.items().empty()) return answer(line);
    Json answers = Json::array();
    for (const Json& each : line.items()) {
      if (const Json one = answer(each); !one.is_null()) answers.push(one);
    }
    return answers.items().empty() ? Json() : answers;
  }

  Json answer(const Json& message) {
    const Json id = message["id"];
    if (!message["method"].is_text()) {
      const bool is_response = !message["result"].is_null() || !message["error"].is_null();
      return is_response ? Json() : addressed(id, failure(Fault::bad_request, "expected an object with a method"));
    }
    if (id.is_null() || backlog_.is_cancelled(id)) return {};
    const std::string method = message["method"].text();
    const Strings known = protocol_versions();
    const std::string asked = message["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"].text();
    if (!asked.empty() && !contains(known, asked)) {
      return addressed(id, failure(Fault::unknown_version, "no protocol version " + asked,
                                   Json::object({{"supported", known}, {"requested", asked}})));
    }
    const Json outcome = outcome_of(id, method, message["params"]);
    if (backlog_.is_cancelled(id)) return {};
    return addressed(
        id, asked == known.front() || method == "server/discover" ? in_current_form(method, outcome) : outcome);
  }

  Json outcome_of(const Json& id, const std::string& method, const Json& parameters) {
    if (method == "server/discover") return success(introduction().set("supportedVersions", protocol_versions()));
    if (method == "initialize") return success(greeting(parameters["protocolVersion"].text()));
    if (method == "ping") return success(Json::object());
    if (method == "tools/list") return success(Json::object({{"tools", service_.tools}}));
    if (method == "tools/call") return call(id, parameters["name"].text(), parameters["arguments"]);
    return failure(Fault::unknown_method, "no method " + method);
  }

  Json introduction() const {
    Json result = Json::object({{"capabilities", Json::object({{"tools", Json::object()}})}});
    if (!service_.instructions.empty()) result.set("instructions", service_.instructions);
    return result;
  }

  Json greeting(const std::string& asked) const {
    Strings known = protocol_versions();
    known.erase(known.begin());
    return introduction()
        .set("protocolVersion", contains(known, asked) ? asked : known.front())
        .set("serverInfo", server_info());
  }

  // What goes wrong in a tool is its result, so that the model reads it and can do better.
  Json call(const Json& id, const std::string& name, const Json& arguments) {
    const std::vector<Json> tools = service_.tools.items();
    const auto tool = std::ranges::find(tools, name, [](const Json& each) { return each["name"].text(); });
    if (tool == tools.end()) return failure(Fault::bad_parameters, "no tool " + name);
    try {
      check_arguments(arguments, (*tool)["inputSchema"]);
      const auto stop_if_cancelled = [&] {
        if (backlog_.is_cancelled(id)) fail("the call was cancelled");
      };
      return tool_result(service_.run(name, arguments, stop_if_cancelled), false);
    } catch (const std::exception& error) {
      return tool_result(error.what(), true);
    }
  }

  McpService service_;
  Backlog backlog_;
};

}  // namespace

void serve_mcp(McpService service) {
  Server(std::move(service)).serve();
}

}  // namespace cm::mcp
