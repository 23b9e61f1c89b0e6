// Cursor: projects/SLUG/agent-transcripts/ID.jsonl, or ID/ID.jsonl there. Records have no id, time, folder or result.
#include <fmt/format.h>

#include "agents/cursor/cursor.h"

namespace cm::agents::cursor {
namespace {

// A slug cannot be reversed, so this looks for the folders that have it.
void find_folders(const Path& below, std::string_view slug, std::vector<Path>& found) {
  for (const auto& entry : entries_of(below)) {
    const std::string name = slug_of(entry.path().filename().native());
    if (name == slug && is_folder(entry.path())) found.push_back(entry.path());
    if (slug.starts_with(name + "-")) find_folders(entry.path(), slug.substr(name.size() + 1), found);
  }
}

class CursorReader : public FormatReader {
 public:
  CursorReader(Conversation& conversation, const Json& /*saved*/)
      : conversation_(conversation), id_(conversation.file.stem()), time_(modified_time(conversation.file)) {}

  bool read(const Field& record, std::int64_t line) override {
    const std::string_view role = record["role"].text();
    if (role != "user" && role != "assistant") return false;
    if (!is_identified_) identify();
    const Field content = record["message"]["content"];
    const Place place{line, time_, fmt::format("{} {}", id_, line)};
    const std::string text = content.all_text();
    if (role == "user") {
      conversation_.prompt(place, is_subagent() ? index::Origin::agent : index::Origin::person,
                           separate_typed(element_text(text, "user_query")));
      return true;
    }
    conversation_.reply(place, text);
    for (const Field& block : content.items()) {
      if (block["type"].text() == "tool_use") read_call(block["name"].text(), block["input"], place);
    }
    return true;
  }

  Json save() const override { return {}; }

 private:
  bool is_subagent() const { return conversation_.file.parent_path().filename() == "subagents"; }

  // If several folders have the slug, the conversation is left out: one of them may be excluded.
  void identify() {
    is_identified_ = true;
    const std::string& file = conversation_.file.native();
    std::vector<Path> folders;
    find_folders("/", Path(file.substr(0, file.rfind("/agent-transcripts/"))).filename().native(), folders);
    if (folders.size() != 1) return;
    conversation_.set_folder(folders.front().native());
    Head& head = conversation_.head;
    head.id = id_;
    if (is_subagent()) head.parent = conversation_.file.parent_path().parent_path().filename();
    head.started = time_;
    head.complete = true;
  }

  void read_call(std::string_view tool, const Field& input, const Place& place) {
    const std::string_view path = input["path"].text();
    if (tool == "Shell") conversation_.start_command({}, place, input["command"].text());
    if (tool == "Read") conversation_.start_read({}, place, path);
    if (tool == "Write") conversation_.start_write({}, place, path, input["contents"].text());
    if (tool == "StrReplace")
      conversation_.start_write({}, place, path, input["new_string"].text(), input["old_string"].text());
    conversation_.end_call({}, index::Outcome::none);
  }

  Conversation& conversation_;
  std::string id_;
  Time time_;  // of the file's last change
  bool is_identified_ = false;
};

}  // namespace

Format transcripts() {
  return {"cursor", [](const Places& places) { return std::vector{home(places) / "projects"}; },
          [](std::string_view path) { return path.ends_with(".jsonl") && contains(path, "/agent-transcripts/"); },
          open_reader<CursorReader>};
}

}  // namespace cm::agents::cursor
