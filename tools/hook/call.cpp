#include "tools/hook/call.h"

#include <poll.h>
#include <unistd.h>

#include <array>

#include "base/unicode.h"

namespace cm::hook {
namespace {

constexpr int silence_ms = 300;
constexpr size_t largest_payload = size_t{64} << 20U;

const agents::Agent* sender_of(std::string_view event, const Json& payload) {
  for (const agents::Agent& agent : agents::all_agents()) {
    if (agent.hooks.sent != nullptr && agent.hooks.sent(event, payload)) return &agent;
  }
  return &agents::lead_agent();
}

// An agent may put earlier hooks' context in front of the prompt, and editors the name of the open file.
std::string typed_part(std::string_view prompt) {
  for (prompt = trim(prompt); prompt.starts_with('<'); prompt = trim(prompt)) {
    const std::string closing = "</" + std::string(prompt.substr(1, prompt.find_first_of("> ") - 1)) + ">";
    const size_t end = prompt.find(closing);
    if (end == std::string_view::npos) break;
    prompt.remove_prefix(end + closing.size());
  }
  return std::string(prompt);
}

void read_tool(HookCall& call, const std::string& tool, const Json& input) {
  if (tool == call.agent->hooks.shell_tool) {
    call.command = input["command"].text();
    return;
  }
  if (call.agent->hooks.files_of == nullptr) return;
  for (const auto& name : call.agent->hooks.files_of(tool, input)) {
    if (!name.empty()) call.files.push_back((call.cwd / name).lexically_normal());
  }
  if (call.agent->hooks.edits_of != nullptr) call.edits = call.agent->hooks.edits_of(tool, input);
  for (auto& edit : call.edits) edit.file = (call.cwd / edit.file).lexically_normal();
}

}  // namespace

Moment moment_of(std::string_view event) {
  if (event == "post-commit") return Moment::commit;
  for (const agents::Agent& agent : agents::all_agents()) {
    for (const agents::HookEvent& known : agent.hooks.events) {
      if (known.name == event) return known.moment;
    }
  }
  return Moment::unknown;
}

HookCall read_call(std::string event, const agents::Agent* agent, const Json& payload) {
  HookCall call{.event = event.empty() ? payload["hook_event_name"].text() : std::move(event),
                .session = payload["session_id"].text(),
                .subagent = payload["agent_id"].text(),
                .start_reason = payload["source"].text(),
                .transcript = payload["transcript_path"].text(),
                .cwd = payload["cwd"].text(),
                .prompt = typed_part(payload["prompt"].text())};
  call.agent = agent != nullptr ? agent : sender_of(call.event, payload);
  call.moment = moment_of(call.event);
  call.may_be_held = call.event == call.agent->hooks.stop_event && !payload["stop_hook_active"].boolean();
  if (!call.cwd.is_absolute()) call.cwd = fs::current_path() / call.cwd;
  read_tool(call, payload["tool_name"].text(), payload["tool_input"]);
  return call;
}

std::string read_payload() {
  std::string payload;
  JsonEnd end;
  std::array<char, 16384> buffer;
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  while (payload.size() < largest_payload && poll(&input, 1, silence_ms) > 0) {
    const ssize_t size = read(STDIN_FILENO, buffer.data(), buffer.size());
    if (size <= 0) break;
    const std::string_view bytes(buffer.data(), static_cast<size_t>(size));
    payload += bytes;
    if (end.find_in(bytes) > 0) break;
  }
  return payload;
}

std::optional<Json> parse_from_agent(const std::string& text) {
  if (auto json = Json::try_parse(text)) return json;
  std::string mended = to_valid_utf8(text);
  for (const char* half : {"\\ud", "\\uD"}) mended = replace_all(mended, half, "\\ue");
  return Json::try_parse(mended);
}

std::string in_our_tags(std::string_view text) {
  return "<cm-memory>\n" + replace_all(text, "</cm-memory", "< /cm-memory") + "</cm-memory>";
}

Json context_reply(const HookCall& call, std::string_view context) {
  if (call.agent->hooks.wants_bare_context && call.moment != Moment::before_tool)
    return Json::object({{"additionalContext", in_our_tags(context)}});
  return Json::object({{"hookSpecificOutput",
                        Json::object({{"hookEventName", call.event}, {"additionalContext", in_our_tags(context)}})}});
}

}  // namespace cm::hook
