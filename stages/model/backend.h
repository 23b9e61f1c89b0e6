// One call to one kind of model. Each back end is one file; model.h adds the cache, the cap and the repeats.
#pragma once

#include <string>
#include <string_view>

#include "base/error.h"
#include "base/settings.h"
#include "index/model_ledger.h"

namespace cm::model {

struct Prompt {
  std::string instructions;
  std::string material;
  Json schema;  // of the answer; a back end may ignore it
  std::int64_t reply_tokens = 0;

  // For a back end that takes one text.
  std::string whole() const { return instructions + "\n" + material; }
};

struct Reply {
  std::string text;
  index::Spending spent;  // zero where the back end does not say
  bool cut_off = false;
  bool refused = false;
};

enum class Trouble {
  unreachable,  // nothing was sent
  busy,         // worth repeating after a wait
  too_long,     // worth repeating with less
  nonsense,     // this reply is unusable; another request may fare better
  down,         // no request will work for now
  capped,
};

class ModelFailure : public Error {
 public:
  ModelFailure(Trouble kind, const std::string& message, Time wait = 0)
      : Error(message), trouble(kind), retry_after(wait) {}

  Trouble trouble;
  Time retry_after;
};

struct Connection {
  std::string name;  // of the model; for the command back end, the command
  std::string url;
  std::string key;
  Time timeout = 0;
};

// These throw ModelFailure.
Reply ask_claude(const Connection& connection, const Prompt& prompt);
Reply ask_codex(const Connection& connection, const Prompt& prompt);
Reply ask_command(const Connection& connection, const Prompt& prompt);
Reply ask_anthropic(const Connection& connection, const Prompt& prompt);
Reply ask_openai(const Connection& connection, const Prompt& prompt);
Reply ask_ollama(const Connection& connection, const Prompt& prompt);

struct Backend {
  std::string_view name;
  Reply (*ask)(const Connection&, const Prompt&);
  std::string_view name_setting;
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
