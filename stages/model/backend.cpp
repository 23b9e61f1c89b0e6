#include "stages/model/backend.h"

#include <algorithm>

#include "agents/agent.h"
#include "base/process.h"

namespace cm::model {
namespace {

const std::vector<Backend>& backends() {
  static const std::vector<Backend> all = [] {
    std::vector<Backend> list;
    for (const agents::Agent& agent : agents::all_agents()) {
      if (agent.client.ask != nullptr) list.push_back({agent.name, agent.client.ask, "model." + agent.name + "_name"});
    }
    list.push_back({"anthropic", ask_anthropic, "model.anthropic_name", "model.anthropic_url",
                    "model.anthropic_key_command", "ANTHROPIC_API_KEY"});
    list.push_back(
        {"openai", ask_openai, "model.openai_name", "model.openai_url", "model.openai_key_command", "OPENAI_API_KEY"});
    list.push_back({"ollama", ask_ollama, "model.ollama_name", "model.ollama_url"});
    list.push_back({"command", ask_command, "model.command"});
    return list;
  }();
  return all;
}

[[noreturn]] void not_set_up(const std::string& message) {
  throw ModelFailure(Trouble::unreachable, message);
}

std::string find_key(const Backend& backend, const Settings& settings) {
  if (backend.key_variable == nullptr) return {};
  try {
    return find_secret(settings.text(backend.key_setting), backend.key_setting, backend.key_variable);
  } catch (const Error& error) {
    not_set_up(error.what());
  }
}

}  // namespace

Reply ask_command(const Connection& connection, const Prompt& prompt) {
  if (connection.name.empty()) {
    throw ModelFailure(Trouble::unreachable, "name the command: cm config set model.command 'PROGRAM ARGUMENTS'");
  }
  const ProcessResult result = agents::run_client(
      {.arguments = {"/bin/sh", "-c", connection.name}, .input = prompt.whole(), .timeout = connection.timeout});
  if (!result.ok()) throw agents::client_failure(result);
  return {.text = result.output};
}

ModelChoice ModelChoice::parse(std::string_view typed, const Settings& settings) {
  const std::string_view kind = typed.substr(0, typed.find(':'));
  if (kind.empty() || kind == "none") return {};
  Strings known;
  for (const Backend& backend : backends()) {
    known.emplace_back(backend.name);
    if (backend.name != kind) continue;
    const std::string_view name = typed.substr(std::min(kind.size() + 1, typed.size()));
    return {&backend, name.empty() ? settings.text(backend.name_setting) : std::string(name)};
  }
  fail("there is no model back end \"{}\": choose none, {}. A program of your own is command:PROGRAM", kind,
       join(known, ", "));
}

std::string ModelChoice::label() const {
  if (backend == nullptr) return {};
  if (name.empty() || backend->ask == ask_command) return std::string(backend->name);
  return fmt::format("{}:{}", backend->name, name);
}

Connection ModelChoice::connect(const Settings& settings) const {
  Connection connection{.name = name, .timeout = settings.integer("model.timeout_seconds") * one_second};
  if (!backend->url_setting.empty()) {
    connection.url = settings.text(backend->url_setting);
    if (!connection.url.starts_with("http://") && !connection.url.starts_with("https://")) {
      not_set_up(fmt::format("say where the server is: cm config set {} http(s)://HOST", backend->url_setting));
    }
    while (connection.url.ends_with('/')) connection.url.pop_back();
  }
  connection.key = find_key(*backend, settings);
  return connection;
}

}  // namespace cm::model
