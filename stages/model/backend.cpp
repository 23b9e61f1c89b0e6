#include "stages/model/backend.h"

#include <algorithm>

#include "base/places.h"
#include "base/process.h"

namespace cm::model {
namespace {

constexpr auto backends = std::to_array<Backend>({
    {"claude", ask_claude, "model.claude_name"},
    {"codex", ask_codex, "model.codex_name"},
    {"anthropic", ask_anthropic, "model.anthropic_name", "model.anthropic_url", "model.anthropic_key_command",
     "ANTHROPIC_API_KEY"},
    {"openai", ask_openai, "model.openai_name", "model.openai_url", "model.openai_key_command", "OPENAI_API_KEY"},
    {"ollama", ask_ollama, "model.ollama_name", "model.ollama_url"},
    {"command", ask_command, "model.command"},
});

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

ModelChoice ModelChoice::parse(std::string_view typed, const Settings& settings) {
  const std::string_view kind = typed.substr(0, typed.find(':'));
  if (kind.empty() || kind == "none") return {};
  Strings known;
  for (const Backend& backend : backends) {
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
