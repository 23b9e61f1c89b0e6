// Gemini CLI: tmp/PROJECT/chats/session-TIME-ID.jsonl. A message is written again each time one of its calls advances.
// An older session-TIME-ID.json is one object, whose messages are numbered in place of lines.
#include "agents/gemini/gemini.h"
#include "base/hash.h"

namespace cm::agents::gemini {
namespace {

// The records name no folder; a file beside the chats, or else the list of all projects, does.
std::string folder_of(const Path& transcript) {
  Path project = transcript.parent_path();
  while (project.has_relative_path() && project.filename() != "chats") project = project.parent_path();
  project = project.parent_path();
  if (const auto root = read_if_exists(project / ".project_root")) return std::string(trim(without_bom(*root)));
  const auto list = Json::try_parse(read_if_exists(project.parent_path().parent_path() / "projects.json").value_or(""));
  for (const auto& [folder, name] : list.value_or(Json())["projects"].fields()) {
    if (name.text() == project.filename().string()) return folder;
  }
  return {};
}

class GeminiReader : public FormatReader {
 public:
  GeminiReader(Conversation& conversation, const Json& saved)
      : conversation_(conversation), is_subagent_(saved["subagent"].boolean()), said_(saved["said"].texts()) {}

  bool read(const Field& record, std::int64_t line) override {
    const std::string_view type = record["type"].text();
    const std::string_view time = record["timestamp"].text();
    const Place place{line, parse_time(time).value_or(0), std::string(record["id"].text()).append(time)};
    if (type == "user") {
      read_user(record, place);
    } else if (type == "gemini") {
      if (place.time < copies_end_) return true;
      conversation_.reply(place, record["content"].all_text());
      for (const Field& call : record["toolCalls"].items()) read_call(call, place);
    } else if (type.empty() && record["sessionId"].is_text()) {
      read_head(record);
      std::int64_t number = 0;
      for (const Field& message : record["messages"].items()) read(message, ++number);
    } else if (const Field changes = record["$set"]; changes.exists()) {
      if (changes["summary"].is_text()) conversation_.title = changes["summary"].text();
      for (const Field& message : changes["messages"].items()) read(message, line);
    } else if (record["$rewindTo"].exists()) {
      conversation_.rewind_to(record["$rewindTo"].text(), line);
    } else {
      return record["$patch"].exists();
    }
    return true;
  }

  Json save() const override { return Json::object({{"subagent", is_subagent_}, {"said", said_}}); }

 private:
  void read_head(const Field& record) {
    Head& head = conversation_.head;
    is_subagent_ = record["kind"].text() == "subagent";
    conversation_.set_folder(folder_of(conversation_.file));
    head.id = record["sessionId"].text();
    const Path folder = conversation_.file.parent_path().filename();
    if (is_subagent_ && folder != "chats") head.parent = folder;
    head.started = parse_time(record["startTime"].text()).value_or(0);
    head.complete = !head.cwd.empty() && !head.id.empty();
  }

  void read_user(const Field& record, const Place& place) {
    for (const Field& part : record["content"].items()) {
      if (part["functionResponse"].exists()) return;
    }
    const std::string_view id = record["id"].text();
    const std::string content = record["content"].all_text();
    if (conversation_.has_mark(id) || is_compression(content, place)) return;
    if (!id.empty()) conversation_.mark(id, place.line);
    // What was displayed is the prompt before commands and @-mentions were expanded.
    std::string message = record["displayContent"].exists() ? record["displayContent"].all_text() : content;
    message.erase(std::min(message.find("--- Content from referenced files ---"), message.size()));
    conversation_.prompt(place, origin(), separate_typed(message));
  }

  index::Origin origin() const { return is_subagent_ ? index::Origin::agent : index::Origin::person; }

  // Compression writes a summary, and at once the latest messages again under new ids.
  bool is_compression(std::string_view content, const Place& place) {
    constexpr size_t most_said = 64;
    const std::string hash = hash_hex(content, 8);
    if (trim(content).starts_with("<state_snapshot>") ||
        (trim(content).starts_with("<scratchpad>") && contains(content, "<state_snapshot>"))) {
      copies_end_ = place.time + 2 * one_second;
      return true;
    }
    if (place.time < copies_end_ && contains(said_, hash)) return true;
    if (!content.starts_with("<session_context>")) copies_end_ = 0;
    if (said_.size() >= most_said) said_.erase(said_.begin());
    said_.push_back(hash);
    return false;
  }

  void read_answers(const Field& questions, std::string_view output, const Place& place) {
    const auto asked = questions.items();
    for (const auto& [number, answer] : Json::try_parse(output).value_or(Json())["answers"].fields()) {
      TypedText text = separate_typed(answer.text());
      const auto position = static_cast<size_t>(parse_integer(number).value_or(-1));
      text.pasted = position < asked.size() ? asked[position]["question"].text() : std::string_view(number);
      conversation_.typed({place.line, place.time, place.key + number}, index::TurnKind::answer, origin(), text);
    }
  }

  void read_call(const Field& call, Place place) {
    const std::string_view status = call["status"].text();
    if (status != "success" && status != "error" && status != "cancelled") return;
    const std::string_view id = call["id"].text();
    const std::string_view tool = call["name"].text();
    const Field arguments = call["args"];
    const std::string_view path = arguments["file_path"].text();
    place.key += id;
    if (tool == "run_shell_command") conversation_.start_command(id, place, arguments["command"].text());
    if (tool == "read_file") conversation_.start_read(id, place, path);
    if (tool == "write_file") conversation_.start_write(id, place, path, arguments["content"].text());
    if (tool == "replace") {
      conversation_.start_write(id, place, path, arguments["new_string"].text(), arguments["old_string"].text());
    }

    const auto results = call["result"].items();
    const Field response = results.empty() ? Field() : results.front()["functionResponse"]["response"];
    std::string_view output = response[status == "success" ? "output" : "error"].text();
    output = output.substr(0, output.find("<hook_context>"));
    if (tool == "ask_user") return read_answers(arguments["questions"], output, place);
    if (status == "cancelled" || output.starts_with("Tool execution blocked")) {
      return conversation_.end_call(id, index::Outcome::refused);
    }
    // A command that fails still has the status "success".
    const size_t code = tool == "run_shell_command" ? output.rfind("\nExit Code: ") : std::string_view::npos;
    const bool failed = code != std::string_view::npos && !output.substr(code).starts_with("\nExit Code: 0");
    output = output.substr(0, code);
    if (const size_t start = output.find("Output: "); start < 40) output.remove_prefix(start + 8);
    conversation_.end_call(id, failed || status == "error" ? index::Outcome::failed : index::Outcome::ok, output);
  }

  Conversation& conversation_;
  bool is_subagent_;
  Strings said_;  // hashes of the latest prompts, as the model got them
  Time copies_end_ = 0;
};

}  // namespace

Format transcripts() {
  // The second folder is the macOS sandbox's.
  return {"gemini",
          [](const Places& places) { return std::vector{home(places) / "tmp", places.home / ".cache/.gemini/tmp"}; },
          [](std::string_view path) {
            return contains(path, "/chats/") &&
                   (path.ends_with(".jsonl") || (path.ends_with(".json") && contains(path, "/session-")));
          },
          open_reader<GeminiReader>};
}

}  // namespace cm::agents::gemini
