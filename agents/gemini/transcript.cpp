// Gemini CLI: tmp/PROJECT/chats/session-TIME-ID.jsonl. A message is written again each time one of its calls advances.
#include "agents/gemini/gemini.h"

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
      : conversation_(conversation), is_subagent_(saved["subagent"].boolean()) {}

  bool read(const Field& record, std::int64_t line) override {
    const std::string_view type = record["type"].text();
    const std::string_view time = record["timestamp"].text();
    const Place place{line, parse_time(time).value_or(0), std::string(record["id"].text()).append(time)};
    if (type == "user") {
      read_user(record, place);
    } else if (type == "gemini") {
      conversation_.reply(place, record["content"].all_text());
      for (const Field& call : record["toolCalls"].items()) read_call(call, place);
    } else if (type.empty() && record["sessionId"].is_text()) {
      read_head(record);
    } else if (record["$set"]["summary"].is_text()) {
      conversation_.title = record["$set"]["summary"].text();
    } else {
      return record["$set"].exists() || record["$patch"].exists() || record["$rewindTo"].exists();
    }
    return true;
  }

  Json save() const override { return Json::object({{"subagent", is_subagent_}}); }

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
    // What was displayed is the prompt before commands and @-mentions were expanded.
    std::string message = record[record["displayContent"].exists() ? "displayContent" : "content"].all_text();
    message.erase(std::min(message.find("--- Content from referenced files ---"), message.size()));
    const TypedText text = separate_typed(message);
    if (is_client_message(text.typed)) return;
    conversation_.typed(place, index::TurnKind::prompt, is_subagent_ ? index::Origin::agent : index::Origin::person,
                        text);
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
};

}  // namespace

Format transcripts() {
  return {"gemini", [](const Places& places) { return std::vector{home(places) / "tmp"}; },
          [](std::string_view path) { return path.ends_with(".jsonl") && contains(path, "/chats/"); },
          open_reader<GeminiReader>};
}

}  // namespace cm::agents::gemini
