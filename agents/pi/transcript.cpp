// pi: sessions/--FOLDER--/TIME_ID.jsonl. The entries form a tree, and abandoned branches stay in the file.
#include <utility>

#include "agents/line_reader.h"
#include "agents/pi/pi.h"
#include "agents/skills.h"

namespace cm::agents::pi {
namespace {

// An invoked skill is expanded ahead of the person's words.
std::string_view after_skill(std::string_view message) {
  constexpr std::string_view end = "</skill>";
  const size_t at = message.starts_with("<skill ") ? message.rfind(end) : std::string_view::npos;
  return at == std::string_view::npos ? message : message.substr(at + end.size());
}

Strings prompt_templates(const Places& places, const Path& folder) {
  return prompts_in({folder / ".pi/prompts", home(places) / "prompts"});
}

class PiReader : public FormatReader {
 public:
  PiReader(Conversation& conversation, const Json& saved) : conversation_(conversation), leaf_(saved["leaf"].text()) {}

  bool read(const Field& record, std::int64_t line) override {
    const std::string_view type = record["type"].text();
    const std::string_view time = record["timestamp"].text();
    const Place place{line, parse_time(time).value_or(0), std::string(record["id"].text()).append(time)};
    if (type != "session" && record["id"].is_text()) {
      has_branched_ = has_branched_ || record["parentId"].text() != leaf_;
      leaf_ = record["id"].text();
    }
    if (type == "session" && record["cwd"].is_text()) {
      read_head(record, place);
    } else if (type == "session_info") {
      conversation_.title = record["name"].text();
    } else if (type == "message") {
      read_message(record["message"], place);
    } else {
      return false;
    }
    return true;
  }

  // The prompts that stand are those on the way to the last entry. A person may go back to a branch that they left.
  void finish() override {
    if (!std::exchange(has_branched_, false)) return;
    struct Entry {
      std::string id;
      std::string parent;
      std::int64_t prompt_line;
    };
    std::vector<Entry> entries;
    LineReader lines(conversation_.file);
    RecordParser parser;
    while (const auto line = lines.next()) {
      const Field record = line->too_long ? Field() : parser.parse_padded(line->text);
      entries.push_back({std::string(record["id"].text()), std::string(record["parentId"].text()),
                         record["message"]["role"].text() == "user" ? line->number : 0});
    }
    for (std::string wanted = leaf_; !entries.empty(); entries.pop_back()) {
      const Entry& entry = entries.back();
      const bool stands = entry.id == wanted;
      if (stands) wanted = entry.parent;
      if (entry.prompt_line > 0) conversation_.rewind({entry.prompt_line, entry.prompt_line + 1, stands});
    }
  }

  Json save() const override { return Json::object({{"leaf", leaf_}}); }

 private:
  void read_head(const Field& record, const Place& place) {
    conversation_.set_folder(record["cwd"].text());
    Head& head = conversation_.head;
    head.id = record["id"].text();
    const std::string forked_from = Path(record["parentSession"].text()).stem();
    head.origin = forked_from.substr(forked_from.find('_') + 1);
    head.started = place.time;
    head.complete = !head.id.empty() && !head.cwd.empty();
  }

  void read_message(const Field& message, const Place& place) {
    const std::string_view role = message["role"].text();
    const Field content = message["content"];
    if (role == "user") {
      conversation_.prompt(place, index::Origin::person,
                           saved_.typed_in(after_skill(content.all_text()), conversation_.folder()));
    } else if (role == "assistant") {
      conversation_.reply(place, content.all_text());
      for (const Field& block : content.items()) {
        if (block["type"].text() == "toolCall") read_call(block, place);
      }
      if (message["stopReason"].text() == "aborted") conversation_.interrupt(place);
    } else if (role == "toolResult") {
      const bool failed = message["isError"].is_true();
      conversation_.end_call(message["toolCallId"].text(), failed ? index::Outcome::failed : index::Outcome::ok,
                             failed ? content.all_text() : "");
    }
  }

  void read_call(const Field& block, Place place) {
    const std::string_view id = block["id"].text();
    const std::string_view tool = block["name"].text();
    const Field input = block["arguments"];
    const std::string_view path = input["path"].text();
    place.key += id;
    if (tool == "bash") conversation_.start_command(id, place, input["command"].text());
    if (tool == "read") conversation_.start_read(id, place, path);
    if (tool == "write") conversation_.start_write(id, place, path, input["content"].text());
    if (tool != "edit") return;
    std::string before(input["oldText"].text());
    std::string after(input["newText"].text());
    for (const Field& edit : input["edits"].items()) {
      before.append(edit["oldText"].text()).append("\n");
      after.append(edit["newText"].text()).append("\n");
    }
    conversation_.start_write(id, place, path, after, before);
  }

  Conversation& conversation_;
  SavedPrompts saved_{prompt_templates};
  std::string leaf_;
  bool has_branched_ = false;
};

}  // namespace

Format transcripts() {
  return {"pi",
          [](const Places& places) {
            return std::vector{places.folder("PI_CODING_AGENT_SESSION_DIR", home(places) / "sessions")};
          },
          [](std::string_view path) { return path.ends_with(".jsonl"); }, open_reader<PiReader>};
}

}  // namespace cm::agents::pi
