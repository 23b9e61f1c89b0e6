// One call to one kind of model. model.h adds the cache, the cap and the repeats.
#pragma once

#include <string>
#include <string_view>

#include "agents/client.h"
#include "base/settings.h"

namespace cm::model {

using agents::Connection;
using agents::ModelFailure;
using agents::Prompt;
using agents::Reply;
using agents::Trouble;

// These throw ModelFailure.
Reply ask_command(const Connection& connection, const Prompt& prompt);
Reply ask_anthropic(const Connection& connection, const Prompt& prompt);
Reply ask_openai(const Connection& connection, const Prompt& prompt);
Reply ask_ollama(const Connection& connection, const Prompt& prompt);

struct Backend {
  std::string_view name;
  Reply (*ask)(const Connection&, const Prompt&);
  std::string name_setting;
  std::string_view url_setting;
  std::string_view key_setting;
  const char* key_variable = nullptr;
};

struct ModelChoice {
  const Backend* backend = nullptr;  // null for "none"
  std::string name;

  // Reads BACKEND or BACKEND:NAME. Throws if there is no such back end.
  static ModelChoice parse(std::string_view typed, const Settings& settings);
  // For people and the store. A command's text is left out, since it may hold a key.
  std::string label() const;
  // Runs the key command, if there is one.
  Connection connect(const Settings& settings) const;
};

}  // namespace cm::model
