// Claude Code: projects/SLUG/SESSION.jsonl, and SESSION/subagents/agent-ID.jsonl beside it.
// history.jsonl has what was typed in the terminal, long after the transcripts are deleted.
#include <re2/re2.h>

#include <algorithm>

#include "agents/bundle.h"
#include "agents/claude/claude.h"
#include "base/hash.h"

namespace cm::agents::claude {
namespace {

// Only the arguments of a command are the person's words.
TypedText typed_in(std::string_view message) {
  message = trim(message);
  const bool is_custom = message.starts_with("<command-message>");
  if (!is_custom && !message.starts_with("<command-name>")) {
    const bool is_bare_command = message.starts_with('/') && is_command(message) && !contains(message, " ");
    return is_bare_command ? typed_in_line(message) : separate_typed(message);
  }
  const std::string_view name = element_text(message, "command-name");
  const std::string_view arguments = element_text(message, "command-args");
  if (!is_custom) return typed_after_command(name, arguments);
  TypedText text = separate_typed(arguments);
  text.around.append("\n").append(name);
  return text;
}

// A chat program passes on what a user wrote there. A message without a user is an alert.
std::string_view channel_message(std::string_view message) {
  const size_t start = message.find('>');
  if (!message.starts_with("<channel ") || start == std::string_view::npos ||
      !contains(message.substr(0, start), " user=")) {
    return {};
  }
  return message.substr(start + 1, message.rfind("</channel>") - start - 1);
}

// Tells a prompt that the model scheduled for itself when it comes back, perhaps behind a command.
std::string opening_of(std::string_view prompt) {
  return hash_hex(typed_in_line(prompt).typed.substr(0, 100));
}

std::string_view reason_for_refusal(const Field& record, std::string_view result) {
  if (record["userFeedback"].is_text()) return record["userFeedback"].text();
  for (const std::string_view lead : {"the user said:", "reason for the rejection:"}) {
    if (const size_t at = result.find(lead); at != std::string_view::npos) {
      const std::string_view words = result.substr(at + lead.size());
      return words.substr(0, words.find("\n\nNote: The user's next message"));
    }
  }
  return {};
}

constexpr size_t max_remembered = 16;
constexpr size_t max_waiting = 64;

// What a person types while Claude Code works goes into a queue. It usually comes back as a prompt or an attachment,
// but some versions record it nowhere else. This counts it once either way.
class PromptQueue {
 public:
  PromptQueue(Conversation& conversation, const Json& saved) : conversation_(conversation), stored_(saved.texts()) {}

  void read(const Field& operation, const Place& place) {
    const std::string_view action = operation["operation"].text();
    const std::string content = operation["content"].all_text();
    TypedText text = typed_in(content);
    if (action == "enqueue") {
      conversation_.check_for_marker(text);
      // It still takes its place, so that removals without a text find the right prompt.
      const bool is_task = content.starts_with("{\"") && content.ends_with('}') && !contains(content, "\n");
      if (is_task || is_command(text.typed) || is_client_message(text.typed)) text = {};
      if (waiting_.size() >= max_waiting) waiting_.erase(waiting_.begin());
      waiting_.push_back({place, std::move(text)});
    } else if (action == "popAll") {
      // Taken back to be edited.
      std::erase_if(waiting_, [](const Waiting& prompt) { return !prompt.left; });
    } else {
      const auto found = std::find_if(waiting_.begin(), waiting_.end(), [&](const Waiting& prompt) {
        return !prompt.left && (text.typed.empty() || prompt.text.typed == text.typed);
      });
      if (found == waiting_.end()) return;
      found->left = true;
      found->absorbed = action == "remove";
    }
  }

  // A prompt turned up as a record of its own. Returns false if it is already stored from the queue.
  bool deliver(const TypedText& prompt) {
    // Several that waited may arrive as one prompt, a line each. One that left to start a turn may arrive reworded.
    std::erase_if(waiting_, [&](const Waiting& queued) {
      return (queued.left && !queued.absorbed) || queued.text.typed == prompt.typed ||
             (!queued.text.typed.empty() && contains("\n" + prompt.typed + "\n", "\n" + queued.text.typed + "\n"));
    });
    return stored_.empty() || std::erase(stored_, hash_hex(prompt.typed)) == 0;
  }

  // Stores the prompts that the running turn took in without a record, or with `all` every prompt that waits.
  void flush(index::Origin origin, bool all) {
    for (const Waiting& prompt : waiting_) {
      if ((!all && !prompt.absorbed) || prompt.text.typed.empty()) continue;
      conversation_.typed(prompt.place, index::TurnKind::prompt, origin, prompt.text);
      if (stored_.size() >= max_remembered) stored_.erase(stored_.begin());
      stored_.push_back(hash_hex(prompt.text.typed));
    }
    std::erase_if(waiting_, [&](const Waiting& prompt) { return all || prompt.absorbed; });
  }

  Json save() const { return stored_; }

 private:
  struct Waiting {
    Place place;
    TypedText text;
    bool left = false;
    bool absorbed = false;  // it left for the running turn, and not to start one
  };

  Conversation& conversation_;
  std::vector<Waiting> waiting_;
  Strings stored_;  // hashes of the last few that were flushed
};

class ClaudeReader : public FormatReader {
 public:
  ClaudeReader(Conversation& conversation, const Json& saved)
      : conversation_(conversation),
        queue_(conversation, saved["queued"]),
        is_subagent_(conversation.file.filename().string().starts_with("agent-")),
        headless_(saved["headless"].boolean()),
        scheduled_(saved["scheduled"].texts()) {}

  bool read(const Field& record, std::int64_t line) override {
    const std::string_view type = record["type"].text();
    if (type == "user") {
      read_user(record, enter(record, line));
    } else if (type == "assistant") {
      read_assistant(record, enter(record, line));
    } else if (type == "attachment") {
      read_attachment(record, line);
    } else if (type == "queue-operation") {
      queue_.read(record, place_of(record, line));
    } else if (type == "ai-title" || type == "custom-title") {
      conversation_.title = record[type == "ai-title" ? "aiTitle" : "customTitle"].text();
    } else {
      return false;
    }
    return true;
  }

  void finish() override { queue_.flush(origin_of({}), true); }
  Json save() const override {
    return Json::object({{"headless", headless_}, {"queued", queue_.save()}, {"scheduled", scheduled_}});
  }

 private:
  static Place place_of(const Field& record, std::int64_t line) {
    const std::string_view time = record["timestamp"].text();
    const std::string_view id = record["uuid"].text();
    std::string key(id.empty() && record["type"].text() != "queue-operation" ? record["sessionId"].text() : id);
    return {line, parse_time(time).value_or(0), key.append(time)};
  }

  Place enter(const Field& record, std::int64_t line) {
    Place place = place_of(record, line);
    conversation_.set_folder(record["cwd"].text());
    if (const auto branch = record["gitBranch"].text(); !branch.empty()) conversation_.branch = branch;
    if (const auto entry = record["entrypoint"].text(); !entry.empty()) headless_ = entry.starts_with("sdk");
    if (!conversation_.head.complete && !conversation_.head.cwd.empty()) identify(record, place);
    return place;
  }

  void identify(const Field& record, const Place& place) {
    Head& head = conversation_.head;
    head.id = conversation_.file.filename().string();
    head.id.erase(std::min(head.id.rfind(".jsonl"), head.id.size()));
    if (is_subagent_) {
      const Path folder = conversation_.file.parent_path();
      head.parent = folder.filename() == "subagents" ? folder.parent_path().filename().string()
                                                     : std::string(record["sessionId"].text());
      head.id = head.parent + "/" + head.id;
    }
    // A fork starts with a copy of the same record.
    head.origin = hash_hex(place.key + record["message"]["content"].all_text());
    head.started = place.time;
    head.complete = true;
  }

  index::Origin origin_of(const Field& record) const {
    if (is_subagent_ || record["isSidechain"].is_true()) return index::Origin::agent;
    if (record["origin"]["kind"].text() == "human") return index::Origin::person;
    // The editors and the desktop app also drive it through the SDK, but name themselves.
    const bool is_sdk = record["promptSource"].text() == "sdk" && !record["entrypoint"].text().starts_with("claude-");
    return headless_ || is_sdk ? index::Origin::script : index::Origin::person;
  }

  static bool is_from_client(const Field& record) {
    const std::string_view kind = record["origin"]["kind"].text();
    return record["isMeta"].is_true() || record["isCompactSummary"].is_true() || (!kind.empty() && kind != "human") ||
           record["isVisibleInTranscriptOnly"].is_true() || record["promptSource"].text() == "system";
  }

  void read_user(const Field& record, const Place& place) {
    const Field content = record["message"]["content"];
    bool has_result = false;
    for (const Field& block : content.items()) {
      if (block["type"].text() != "tool_result") continue;
      has_result = true;
      read_result(record, block, place);
    }
    // Some versions put what was typed meanwhile beside a result.
    const std::string message = content.all_text();
    if (has_result && (message.empty() || is_subagent_)) return;
    if (const auto words = record["isMeta"].is_true() ? channel_message(message) : std::string_view(); !words.empty()) {
      queue_.deliver(typed_in(message));
      return read_prompt(words, place, origin_of(record), false);
    }
    const bool from_client = is_from_client(record) || is_command_body(record, place, message);
    if (!has_result && !from_client && origin_of(record) != index::Origin::agent) notice_rewind(record, place, message);
    read_prompt(message, place, origin_of(record), from_client);
  }

  // A custom command's expanded text is its child, written in the same moment.
  bool is_command_body(const Field& record, const Place& place, std::string_view message) {
    if (message.starts_with("<command-message>")) {
      command_id_ = record["uuid"].text();
      command_time_ = place.time;
      return false;
    }
    return !command_id_.empty() && record["parentUuid"].text() == command_id_ && place.time - command_time_ < 100;
  }

  // A prompt takes the place of an earlier one with the same parent, unless it is a copy of that record.
  void notice_rewind(const Field& record, const Place& place, std::string_view message) {
    const auto fields = record.fields();
    if (std::ranges::none_of(fields, [](const auto& field) { return field.first == "parentUuid"; })) return;
    if (message.starts_with("[Request interrupted") || conversation_.has_mark(place.key)) return;
    // Notices and the output of commands branch off without taking anything back.
    if (!message.starts_with("<command-message>") &&
        (message.starts_with("<command-name>") || separate_typed(message).typed.empty()))
      return;
    const std::string_view parent = record["parentUuid"].text();
    conversation_.rewind_to(parent, place.line);
    conversation_.mark(parent, place.line);
    conversation_.mark(place.key, place.line);
  }

  void read_attachment(const Field& record, std::int64_t line) {
    const Field attachment = record["attachment"];
    if (attachment["type"].text() != "queued_command") return;
    const Place place = enter(record, line);
    const std::string_view mode = attachment["commandMode"].text();
    const bool from_client = is_from_client(attachment) || (!mode.empty() && mode != "prompt");
    read_prompt(attachment["prompt"].all_text(), place, origin_of(record), from_client);
  }

  void read_prompt(std::string_view message, const Place& place, index::Origin origin, bool from_client) {
    if (message.starts_with("[Request interrupted by user")) {
      conversation_.interrupt(place);
      message.remove_prefix(std::min(message.find(']'), message.size() - 1) + 1);
    }
    const TypedText text = typed_in(message);
    const bool is_scheduled =
        !scheduled_.empty() && !text.typed.empty() && contains(scheduled_, opening_of(text.typed));
    if (queue_.deliver(text) && !from_client && !is_scheduled) conversation_.prompt(place, origin, text);
  }

  void read_result(const Field& record, const Field& block, const Place& place) {
    const std::string_view id = block["tool_use_id"].text();
    if (!block["is_error"].is_true()) {
      const Field result = record["toolUseResult"];
      const bool unfinished = result["interrupted"].is_true() || result["backgroundTaskId"].exists();
      conversation_.end_call(id, unfinished ? index::Outcome::none : index::Outcome::ok);
      if (result["questions"].exists()) read_answers(record, place);
      return;
    }
    const std::string output = block["content"].all_text();
    const std::string_view denial = record["toolDenialKind"].text();
    if (denial == "user-rejected" || output.starts_with("The user doesn't want to")) {
      conversation_.end_call(id, index::Outcome::refused);
      const TypedText reason = separate_typed(reason_for_refusal(record, output));
      if (reason.typed.empty() || is_client_message(reason.typed)) return conversation_.interrupt(place);
      conversation_.typed(place, index::TurnKind::refusal, origin_of(record), reason);
    } else if (!denial.empty() || output.starts_with("PreToolUse:") || output.starts_with("Permission to use")) {
      conversation_.end_call(id, index::Outcome::refused);
    } else if (output.starts_with("<tool_use_error>Sibling") || output.starts_with("<tool_use_error>Cancelled") ||
               output.starts_with("[Request interrupted") || output.starts_with("Interrupted by user")) {
      conversation_.end_call(id, index::Outcome::none);
    } else {
      conversation_.end_call(id, index::Outcome::failed, output);
    }
  }

  void read_answers(const Field& record, const Place& place) {
    const Field result = record["toolUseResult"];
    for (const auto& [question, answer] : result["answers"].fields()) {
      TypedText text = separate_typed(answer.all_text());
      const std::string_view notes = result["annotations"][question]["notes"].text();
      if (!notes.empty() && notes != text.typed) text.typed.append("\n").append(notes);
      text.pasted = question;
      conversation_.typed({place.line, place.time, place.key + text.pasted}, index::TurnKind::answer, origin_of(record),
                          text);
    }
  }

  void read_assistant(const Field& record, const Place& place) {
    queue_.flush(origin_of({}), false);
    const Field message = record["message"];
    if (record["isApiErrorMessage"].is_true() || message["model"].text() == "<synthetic>") return;
    conversation_.reply(place, message["content"].all_text());
    for (const Field& block : message["content"].items()) {
      if (block["type"].text() == "tool_use") read_call(block, place);
    }
  }

  void read_call(const Field& block, Place place) {
    const std::string_view id = block["id"].text();
    const std::string_view tool = block["name"].text();
    const Field input = block["input"];
    const std::string_view path = input["file_path"].text();
    place.key += id;
    if (tool == "Bash" || tool == "PowerShell") {
      conversation_.start_command(id, place, input["command"].text());
    } else if (tool == "ScheduleWakeup" || tool == "CronCreate") {
      if (scheduled_.size() >= max_remembered) scheduled_.erase(scheduled_.begin());
      scheduled_.push_back(opening_of(input["prompt"].text()));
    } else if (tool == "Read") {
      conversation_.start_read(id, place, path);
    } else if (tool == "Write") {
      conversation_.start_write(id, place, path, input["content"].text());
    } else if (tool == "Edit") {
      conversation_.start_write(id, place, path, input["new_string"].text(), input["old_string"].text());
    } else if (tool == "NotebookEdit") {
      conversation_.start_write(id, place, input["notebook_path"].text(), input["new_source"].text());
    } else if (tool == "MultiEdit") {
      std::string before;
      std::string after;
      for (const Field& edit : input["edits"].items()) {
        before.append(edit["old_string"].text()).append("\n");
        after.append(edit["new_string"].text()).append("\n");
      }
      conversation_.start_write(id, place, path, after, before);
    }
  }

  Conversation& conversation_;
  PromptQueue queue_;
  bool is_subagent_;
  bool headless_;
  Strings scheduled_;       // see opening_of
  std::string command_id_;  // of the record of the last custom command
  Time command_time_ = 0;
};

// A paste is only a placeholder in `display`.
class ClaudeHistoryReader : public FormatReader {
 public:
  ClaudeHistoryReader(Conversation& conversation, const Json& /*saved*/) : conversation_(conversation) {}

  bool read(const Field& record, std::int64_t line) override {
    static const RE2 placeholder(R"(\[(?:Pasted text|\.\.\.Truncated text|Image) #\d+[^\]]*\])");
    std::string display(record["display"].text());
    RE2::GlobalReplace(&display, placeholder, "");
    TypedText text = typed_in_line(display);
    for (const auto& [number, paste] : record["pastedContents"].fields()) {
      if (paste["type"].text() != "image") text.pasted.append(paste["content"].text());
    }
    const Time time = record["timestamp"].integer().value_or(0);
    conversation_.set_folder(record["project"].text());
    conversation_.prompt({line, time, std::string(record["sessionId"].text()) + std::to_string(time)},
                         index::Origin::person, text);
    return record["display"].is_text();
  }

  Json save() const override { return {}; }

 private:
  Conversation& conversation_;
};

std::vector<Bundled> list_typed(const Path& file, const IsWanted& is_wanted) {
  std::vector<Bundled> all = list_history(file, {"sessionId", "project", "timestamp"}, is_wanted);
  for (Bundled& one : all) one.transcript = project_folder(file.parent_path(), one.head.cwd) / (one.head.id + ".jsonl");
  return all;
}

bool is_transcript(std::string_view path) {
  if (!path.ends_with(".jsonl") && !path.ends_with(".jsonl.zst")) return false;
  return std::count(path.begin(), path.end(), '/') <= 1 ||
         (contains(path, "/subagents/") && path.substr(path.rfind('/')).starts_with("/agent-"));
}

}  // namespace

Format transcripts() {
  return {"claude",
          [](const Places& places) { return std::vector{home(places) / "projects"}; },
          is_transcript,
          open_reader<ClaudeReader>,
          {[](const Places& places) { return home(places) / "history.jsonl"; }, list_typed,
           open_reader<ClaudeHistoryReader>}};
}

}  // namespace cm::agents::claude
