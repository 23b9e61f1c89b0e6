// pi: sessions/--FOLDER--/TIME_ID.jsonl. The entries form a tree, and abandoned branches stay in the file.
#include "agents/pi/pi.h"

namespace cm::agents::pi {
namespace {

// An invoked skill is expanded ahead of the person's words.
TypedText typed_after_skill(std::string_view message) {
  constexpr std::string_view end = "</skill>";
  const size_t at = message.starts_with("<skill ") ? message.rfind(end) : std::string_view::npos;
  return separate_typed(at == std::string_view::npos ? message : message.substr(at + end.size()));
}

class PiReader : public FormatReader {
 public:
  PiReader(Conversation& conversation, const Json& /*saved*/) : conversation_(conversation) {}

  bool read(const Field& record, std::int64_t line) override {
    const std::string_view type = record["type"].text();
    const std::string_view time = record["timestamp"].text();
    const std::string_view parent = record["parentId"].text();
    const Place place{line, parse_time(time).value_or(0), std::string(record["id"].text()).append(time)};
    // A second child of a prompt's parent starts a branch without that prompt.
    if (!parent.empty()) conversation_.rewind_to(parent, line);
    if (type == "session" && record["cwd"].is_text()) {
      read_head(record, place);
    } else if (type == "session_info") {
      conversation_.title = record["name"].text();
    } else if (type == "message") {
      read_message(record["message"], parent, place);
    } else {
      return false;
    }
    return true;
  }

  Json save() const override { return {}; }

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

  void read_message(const Field& message, std::string_view parent, const Place& place) {
    const std::string_view role = message["role"].text();
    const Field content = message["content"];
    if (role == "user") {
      conversation_.mark(parent, place.line);
      conversation_.prompt(place, index::Origin::person, typed_after_skill(content.all_text()));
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
