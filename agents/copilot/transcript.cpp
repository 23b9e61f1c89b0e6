// GitHub Copilot CLI: session-state/ID/events.jsonl. A rewind takes the events out of the file.
#include "agents/copilot/copilot.h"

namespace cm::agents::copilot {
namespace {

class CopilotReader : public FormatReader {
 public:
  CopilotReader(Conversation& conversation, const Json& saved)
      : conversation_(conversation), headless_(saved["headless"].boolean()), asking_(saved["asking"].text()) {}

  bool read(const Field& record, std::int64_t line) override {
    const std::string_view type = record["type"].text();
    const Field data = record["data"];
    const Place place{line, parse_time(record["timestamp"].text()).value_or(0), std::string(record["id"].text())};
    const bool by_subagent = record["agentId"].exists();
    if (type == "tool.execution_start") {
      start_call(data, place);
    } else if (type == "tool.execution_complete") {
      end_call(data);
      if (data["toolCallId"].text() == asking_) read_answer(data["result"]["content"].text(), place);
    } else if (!by_subagent) {
      read_event(type, data, place);
    }
    // Its schema has more than a hundred other types.
    return data.exists() && contains(type, ".");
  }

  Json save() const override { return Json::object({{"headless", headless_}, {"asking", asking_}}); }

 private:
  index::Origin origin() const { return headless_ ? index::Origin::script : index::Origin::person; }

  void read_event(std::string_view type, const Field& data, const Place& place) {
    if (type == "session.start") {
      read_context(data["context"]);
      Head& head = conversation_.head;
      head.id = data["sessionId"].text();
      // A fork starts with a copy of the same event.
      head.origin = place.key;
      head.started = place.time;
      head.complete = !head.id.empty() && !head.cwd.empty();
    } else if (type == "session.context_changed" || type == "session.resume") {
      read_context(type == "session.resume" ? data["context"] : data);
    } else if (type == "user.message") {
      const std::string_view source = data["source"].text();
      if (data["isAutopilotContinuation"].is_true() || (!source.empty() && source != "user")) return;
      conversation_.prompt(place, origin(), separate_typed(data["content"].text()));
    } else if (type == "system.message") {
      // Only the system prompt tells of -p, and it follows the first prompt.
      headless_ = contains(data["content"].text().substr(0, 300), "running in non-interactive mode");
      conversation_.attribute_last_prompt(origin());
    } else if (type == "assistant.message") {
      conversation_.reply(place, data["content"].text());
    } else if (type == "permission.completed" && data["result"]["kind"].text().starts_with("denied")) {
      conversation_.end_call(data["toolCallId"].text(), index::Outcome::refused);
      conversation_.typed(place, index::TurnKind::refusal, origin(), separate_typed(data["result"]["feedback"].text()));
    }
  }

  void read_context(const Field& context) {
    conversation_.set_folder(context["cwd"].text());
    if (context["branch"].is_text()) conversation_.branch = context["branch"].text();
  }

  void start_call(const Field& call, const Place& place) {
    const std::string_view id = call["toolCallId"].text();
    const std::string_view tool = call["toolName"].text();
    const Field input = call["arguments"];
    const std::string_view path = input["path"].text();
    if (tool == "bash" || tool == "powershell") conversation_.start_command(id, place, input["command"].text());
    if (tool == "ask_user") {
      asking_ = id;
      question_ = input["question"].text();
    }
    if (tool == "view") conversation_.start_read(id, place, path);
    if (tool == "create") conversation_.start_write(id, place, path, input["file_text"].text());
    if (tool == "edit") conversation_.start_write(id, place, path, input["new_str"].text(), input["old_str"].text());
  }

  void read_answer(std::string_view result, const Place& place) {
    if (!result.starts_with("User responded:") && !result.starts_with("User selected:")) return;
    TypedText text = separate_typed(result.substr(result.find(':') + 1));
    text.pasted = question_;
    conversation_.typed(place, index::TurnKind::answer, origin(), text);
  }

  // A command that fails is still a success.
  void end_call(const Field& call) {
    const std::string_view id = call["toolCallId"].text();
    if (!call["success"].is_true())
      return conversation_.end_call(id, index::Outcome::failed, call["error"]["message"].text());
    const std::string_view output = call["result"]["content"].text();
    const size_t note = output.rfind("<shellId: ");
    const auto code = call["shellExecution"]["exitCode"].integer();
    const bool is_running = !code && contains(output, "shellId: ");
    conversation_.end_call(id,
                           is_running              ? index::Outcome::none
                           : code.value_or(0) == 0 ? index::Outcome::ok
                                                   : index::Outcome::failed,
                           output.substr(0, note));
  }

  Conversation& conversation_;
  bool headless_;
  std::string asking_;  // the id of the latest call that asks the person
  std::string question_;
};

}  // namespace

Format transcripts() {
  return {.kind = "copilot",
          .folders = [](const Places& places) { return std::vector{home(places) / "session-state"}; },
          .is_transcript = [](std::string_view path) { return path.substr(path.find('/') + 1) == "events.jsonl"; },
          .open = open_reader<CopilotReader>,
          .erases_rewound = true};
}

}  // namespace cm::agents::copilot
