// One call to a model, and what it takes to make it through an agent's own program.
#pragma once

#include <optional>

#include "base/error.h"
#include "base/json.h"
#include "base/process.h"
#include "index/model_ledger.h"

namespace cm::agents {

struct Prompt {
  std::string instructions;
  std::string material;
  Json schema;                    // of the answer; a back end may ignore it
  std::int64_t reply_tokens = 0;  // what the reply needs at most; 0 leaves it to model.reply_tokens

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
  too_long,     // the prompt does not fit or the reply was cut off: worth repeating with less
  refused,      // the service or the model declined this content; other content may pass
  nonsense,     // this reply is unusable; another request may fare better
  down,         // no request will work for now
  capped,
};

class ModelFailure : public Error {
 public:
  ModelFailure(Trouble kind, const std::string& message, std::optional<index::Spending> cost = {})
      : Error(message), trouble(kind), spent(cost) {}

  Trouble trouble;
  std::optional<index::Spending> spent;  // nothing if it is not known; zero for a request that was turned away
  Time retry_after = 0;
};

struct Connection {
  std::string name;  // of the model; for the command back end, the command
  std::string url;
  std::string key;
  Time timeout = 0;
};

// The only tools of an agent that cm starts: an MCP server over standard input and output.
struct ToolServer {
  std::string name;
  Path program;
  Strings arguments;
  std::string tool;
  std::string role;  // what the agent is told of its job
};

// An agent as a model: with the user's login, none of their hooks, servers or instructions, and no transcript left
// behind. Both throw ModelFailure.
struct Client {
  Reply (*ask)(const Connection&, const Prompt&) = nullptr;
  // `process` brings the prompt and the environment.
  Reply (*work)(const Connection&, const ToolServer&, Process process) = nullptr;
};

// As run_process, but throws ModelFailure if the program cannot start or runs out of time.
ProcessResult run_client(const Process& process);
// The failure of a program that ended badly, with the last thing that it said.
ModelFailure client_failure(const ProcessResult& result);

// Whether an error's text has a phrase of that list under data/.
bool mentions_any(std::string_view text, std::string_view list);
// What an error in these words calls for: too_long, refused, or else down.
Trouble trouble_in(std::string_view error);
// Whether it says that less room for the reply may make the request fit.
bool blames_reply(std::string_view error);

}  // namespace cm::agents
