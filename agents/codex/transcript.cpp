// Codex: sessions/YYYY/MM/DD/rollout-TIME-ID.jsonl, perhaps compressed or archived. Most things are written twice.
// Messages are read from what the terminal showed, since what the model saw mixes them with injected text.
#include <fmt/format.h>

#include <algorithm>

#include "agents/bundle.h"
#include "agents/codex/codex.h"
#include "agents/skills.h"
#include "index/database.h"

namespace cm::agents::codex {
namespace {

std::optional<std::int64_t> number_after(std::string_view text, std::string_view lead) {
  const size_t at = text.find(lead);
  if (at == std::string_view::npos) return std::nullopt;
  text.remove_prefix(at + lead.size());
  return parse_integer(text.substr(0, text.find_first_not_of("-0123456789")));
}

// A string, or the words of a command such as ["bash", "-lc", "make"].
std::string command_line(const Field& command) {
  Strings words;
  for (const Field& word : command.items()) words.emplace_back(word.text());
  if (words.size() == 3 && (words[1] == "-lc" || words[1] == "-c" || words[1] == "-Command")) return words[2];
  return words.empty() ? std::string(command.text()) : join(words, " ");
}

std::string added_lines(std::string_view diff) {
  std::string added;
  for (const auto line : split_lines(diff)) {
    if (line.starts_with('+') && !line.starts_with("+++")) added.append(line.substr(1)).append("\n");
  }
  return added;
}

// Editors and the desktop app put the open files ahead of the request, and a selection may hold the heading too.
std::string_view request_in(std::string_view message) {
  if (!trim(message).starts_with("# ") && !trim(message).starts_with("<in-app-browser-context")) return message;
  for (const std::string_view heading : {"## My request for Codex:", "## My request:"}) {
    const size_t at = message.rfind(heading);
    if (at != std::string_view::npos) message.remove_prefix(at + heading.size());
  }
  return message;
}

Strings custom_prompts(const Places& places, const Path& /*folder*/) {
  return prompts_in({home(places) / "prompts"});
}

class CodexReader : public FormatReader {
 public:
  CodexReader(Conversation& conversation, const Json& saved)
      : conversation_(conversation),
        root_(saved["root"].text()),
        turn_(saved["turn"].text()),
        prompts_(saved["prompts"].integer()),
        origin_(from_name<index::Origin>(saved["origin"].text()).value_or(index::Origin::person)) {}

  bool read(const Field& record, std::int64_t line) override {
    const std::string_view type = record["type"].text();
    const Field payload = record["payload"];
    line_ = line;
    time_ = parse_time(record["timestamp"].text()).value_or(0);
    if (time_ > copy_ends_) copied_origin_.reset();
    if (type == "session_meta") {
      read_meta(payload);
    } else if (type == "turn_context") {
      conversation_.set_folder(payload["cwd"].text());
    } else if (type == "event_msg") {
      read_event(payload);
    } else if (type == "response_item") {
      read_response(payload);
    } else if (type == "retained_context") {
      if (payload["type"].text() == "verified_answer") read_answers(payload);
    } else {
      return false;
    }
    return true;
  }

  Json save() const override {
    return Json::object({{"root", root_}, {"turn", turn_}, {"prompts", prompts_}, {"origin", name_of(origin_)}});
  }

 private:
  // A fork copies its history with new times, so these stay out of the key.
  Place place(std::string_view id = {}) const {
    if (!id.empty()) return {line_, time_, root_ + std::string(id)};
    return {line_, time_, root_ + (turn_.empty() ? std::to_string(prompts_) : turn_)};
  }

  void read_meta(const Field& meta) {
    const Field source = meta["source"];
    const bool is_subagent = (source.exists() && !source.is_text()) || meta["thread_source"].text() == "subagent";
    const bool is_headless = source.text() == "exec" || source.text() == "mcp";
    const index::Origin origin = is_subagent   ? index::Origin::agent
                                 : is_headless ? index::Origin::script
                                               : index::Origin::person;
    const bool is_first = root_.empty();
    root_ = meta["id"].text();
    if (!is_first) {
      // The history that follows is another session's, copied in one go.
      copied_origin_ = origin;
      copy_ends_ = time_ + 250;
      return;
    }
    origin_ = origin;
    conversation_.set_folder(meta["cwd"].text());
    conversation_.branch = meta["git"]["branch"].text();
    Head& head = conversation_.head;
    head.id = root_;
    head.origin = meta["forked_from_id"].text();
    head.parent = source["subagent"]["thread_spawn"]["parent_thread_id"].text();
    if (is_subagent && head.parent.empty()) head.parent = meta["parent_thread_id"].text();
    head.remote = meta["git"]["repository_url"].text();
    head.started = parse_time(meta["timestamp"].text()).value_or(time_);
    head.complete = !head.id.empty() && !head.cwd.empty();
  }

  void read_event(const Field& event) {
    const std::string_view type = event["type"].text();
    if (type == "task_started") {
      turn_ = event["turn_id"].text();
    } else if (type == "user_message") {
      const std::string_view kind = event["kind"].text();
      if (kind.empty() || kind == "plain") read_prompt(event["message"].text());
    } else if (type == "agent_message") {
      conversation_.reply(place(), event["message"].text());
    } else if (type == "item_completed") {
      read_item(event["item"]);
    } else if (type == "exec_command_end" && event["exit_code"].exists()) {
      end_call(event["call_id"].text(), event["exit_code"].integer(), event["aggregated_output"].text());
    } else if (type == "turn_aborted" && event["reason"].text() == "interrupted") {
      conversation_.interrupt(place());
    } else if (type == "thread_rolled_back") {
      conversation_.rewind_marks(event["num_turns"].integer().value_or(0), line_);
    } else if (type == "thread_name_updated") {
      conversation_.title = event["thread_name"].text();
    }
  }

  void read_prompt(std::string_view message) {
    ++prompts_;
    conversation_.mark({}, line_);
    conversation_.prompt(place(), copied_origin_.value_or(origin_), saved_.typed_in(request_in(message), {}));
  }

  void read_answers(const Field& answers) {
    for (const Field& asked : answers["questions"].items()) {
      TypedText text = separate_typed(asked["answer"].all_text());
      if (text.typed.empty()) continue;
      text.pasted = asked["question"].text();
      conversation_.typed({line_, time_, place().key + text.pasted}, index::TurnKind::answer,
                          copied_origin_.value_or(origin_), text);
    }
  }

  void read_item(const Field& item) {
    const std::string_view type = item["type"].text();
    const std::string_view id = item["id"].text();
    const std::string_view status = item["status"].text();
    if (type == "UserMessage") return read_prompt(item["content"].all_text());
    if (type == "AgentMessage") return conversation_.reply(place(), item["content"].all_text());
    if (type == "CommandExecution") {
      conversation_.start_command(id, place(id), command_line(item["command"]));
    } else if (type == "FileChange") {
      for (const auto& [path, change] : item["changes"].fields()) {
        if (change["type"].text() == "delete") continue;
        const std::string added = added_lines(change["unified_diff"].text());
        conversation_.start_write(id, place(id), path, added.empty() ? change["content"].text() : added);
      }
    }
    if (status == "declined") return conversation_.end_call(id, index::Outcome::refused);
    end_call(id, item["exit_code"].integer().value_or(status == "completed" ? 0 : 1), item["aggregated_output"].text());
  }

  void read_response(const Field& item) {
    const std::string_view type = item["type"].text();
    const std::string_view id = item["call_id"].text();
    const std::string_view tool = item["name"].text();
    if (type == "function_call_output" || type == "custom_tool_call_output") {
      if (item["output"].text().starts_with("You are the newly spawned agent")) copied_origin_.reset();
      if (conversation_.is_open(id)) read_output(id, item["output"].all_text());
    } else if (type == "custom_tool_call" && tool == "apply_patch") {
      start_patch(id, item["input"].text());
    } else if (type == "function_call" && (tool == "exec_command" || tool.starts_with("shell"))) {
      const Field arguments = inner_.parse(item["arguments"].text());
      conversation_.start_command(id, place(id), command_line(arguments[tool == "exec_command" ? "cmd" : "command"]));
    } else if (type == "function_call" && tool == "write_stdin") {
      const Field arguments = inner_.parse(item["arguments"].text());
      conversation_.rename_call(fmt::format("process {}", arguments["session_id"].integer().value_or(0)), id);
    }
  }

  void start_patch(std::string_view id, std::string_view patch) {
    for (size_t at = patch.find("\n*** "); at != std::string_view::npos;) {
      const size_t end = patch.find(" File: ", patch.find('\n', at + 1));
      const size_t next = end == std::string_view::npos ? std::string_view::npos : patch.rfind('\n', end);
      const std::string_view part = patch.substr(at + 1, next - at - 1);
      for (const std::string_view lead : {"*** Add File: ", "*** Update File: "}) {
        if (!part.starts_with(lead)) continue;
        const std::string_view path = trim(part.substr(lead.size(), part.find('\n') - lead.size()));
        conversation_.start_write(id, place(id), path, added_lines(part));
      }
      at = next;
    }
  }

  void read_output(std::string_view id, std::string_view output) {
    if (const Field wrapped = output.starts_with('{') ? inner_.parse(output) : Field(); wrapped.exists()) {
      return end_call(id, wrapped["metadata"]["exit_code"].integer(), wrapped["output"].text());
    }
    constexpr std::string_view divider = "Output:\n";
    const size_t at = output.find(divider);
    const std::string_view header = output.substr(0, std::min<size_t>(at, 400));
    // A slow command goes on in the background, and a later call collects its end.
    if (const auto process = number_after(header, "Process running with session ID ")) {
      return conversation_.rename_call(id, fmt::format("process {}", *process));
    }
    auto code = number_after(header, "Process exited with code ");
    if (!code) code = number_after(header, "Exit code: ");
    if (!code && header.starts_with("Success.")) code = 0;
    if (!code && contains(header, "verification failed")) code = 1;
    if (!code && contains(header, "rejected by user")) return conversation_.end_call(id, index::Outcome::refused);
    end_call(id, code, at == std::string_view::npos ? output : output.substr(at + divider.size()));
  }

  void end_call(std::string_view id, std::optional<std::int64_t> code, std::string_view output) {
    conversation_.end_call(id,
                           !code        ? index::Outcome::none
                           : *code == 0 ? index::Outcome::ok
                                        : index::Outcome::failed,
                           output);
  }

  Conversation& conversation_;
  SavedPrompts saved_{custom_prompts};
  RecordParser inner_;  // for JSON inside a string
  std::string root_;    // the session that the history started in
  std::string turn_;
  std::int64_t prompts_;
  index::Origin origin_;
  std::optional<index::Origin> copied_origin_;
  Time copy_ends_ = 0;
  std::int64_t line_ = 0;
  Time time_ = 0;
};

class CodexHistoryReader : public FormatReader {
 public:
  CodexHistoryReader(Conversation& conversation, const Json& /*saved*/) : conversation_(conversation) {}

  bool read(const Field& record, std::int64_t line) override {
    const Time time = std::clamp<std::int64_t>(record["ts"].integer().value_or(0), 0, 9'000'000'000) * one_second;
    conversation_.prompt({line, time, fmt::format("{}{}", record["session_id"].text(), time)}, index::Origin::person,
                         typed_in_line(record["text"].text()));
    return record["text"].is_text();
  }

  Json save() const override { return {}; }

 private:
  Conversation& conversation_;
};

// Only the database of threads knows their folders. Its name has the number of its layout.
std::vector<Bundled> list_prompts(const Path& file, const IsWanted& is_wanted) {
  std::vector<Bundled> all = list_history(file, {"session_id", "", "ts", one_second}, is_wanted);
  if (all.empty()) return all;
  for (const auto& entry : entries_of(file.parent_path())) {
    if (!entry.path().filename().native().starts_with("state_") || entry.path().extension() != ".sqlite") continue;
    index::Database db(entry.path(), index::Database::Owner::another_program);
    for (Bundled& one : all) {
      auto thread = db.query("SELECT cwd, rollout_path FROM threads WHERE id = ?", one.head.id);
      if (!thread.next()) continue;
      one.head.cwd = thread.text();
      one.transcript = thread.text();
    }
  }
  return all;
}

}  // namespace

Format transcripts() {
  return {
      "codex",
      [](const Places& places) { return std::vector{home(places) / "sessions", home(places) / "archived_sessions"}; },
      [](std::string_view path) { return path.ends_with(".jsonl") || path.ends_with(".jsonl.zst"); },
      open_reader<CodexReader>,
      {[](const Places& places) { return home(places) / "history.jsonl"; }, list_prompts,
       open_reader<CodexHistoryReader>}};
}

}  // namespace cm::agents::codex
