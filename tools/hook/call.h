// One call of a hook, in terms that are the same for every agent.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "agents/agent.h"
#include "base/files.h"
#include "base/json.h"

namespace cm::hook {

using agents::Moment;

Moment moment_of(std::string_view event);

struct HookCall {
  std::string event;  // the agent's own name for it
  const agents::Agent* agent = nullptr;
  Moment moment = Moment::unknown;
  std::string session;
  std::string subagent;
  std::string start_reason;  // "startup", "resume", "compact", "clear" or "fork"
  Path transcript;
  Path cwd;
  std::string prompt;                   // empty if the client wrote it
  std::string command;                  // of a shell tool
  std::vector<Path> files;              // that a tool reads or writes; absolute
  std::vector<agents::FileEdit> edits;  // with absolute paths
  bool may_be_held = false;             // it is about to stop, and no hook has held it back in this turn

  std::string source() const { return agent->name + ":" + session; }
};

// `event` may be empty and `agent` null: the payload then tells.
HookCall read_call(std::string event, const agents::Agent* agent, const Json& payload);

// Standard input up to the end of its first JSON object, so that a pipe left open is not waited for.
std::string read_payload();

// Forgives half a surrogate pair, which JavaScript leaves when it cuts text, and bytes that are not UTF-8.
std::optional<Json> parse_from_agent(const std::string& text);

// The readers drop what is inside these tags, so that it is never learnt again.
std::string in_our_tags(std::string_view text);
// What the agent expects on standard output.
Json context_reply(const HookCall& call, std::string_view context);

}  // namespace cm::hook
