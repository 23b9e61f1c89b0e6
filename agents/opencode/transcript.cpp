// OpenCode: one SQLite database, whose rows change in place. It also holds credentials, so only three tables are read.
// The parts of a session are numbered in place of lines.
#include <algorithm>

#include "agents/opencode/opencode.h"
#include "agents/skills.h"
#include "index/database.h"

namespace cm::agents::opencode {
namespace {

constexpr auto theirs = index::Database::Owner::another_program;

// What a pending undo takes back is left out. Only `opencode run` and subagents may ask no question.
std::vector<BundledRecord> parts_of(const Path& file, const std::string& session) {
  index::Database db(file, theirs);
  std::int64_t number = 0;
  return db
      .query(R"(SELECT p.time_updated, json_object(
                  'role', m.data ->> 'role', 'time', coalesce(m.data ->> '$.time.created', m.time_created),
                  'is_summary', json(iif(m.data ->> 'summary' IS 1, 'true', 'false')), 'title', s.title,
                  'origin', CASE WHEN s.parent_id IS NOT NULL THEN 'agent'
                                 WHEN EXISTS (SELECT 1 FROM json_each(s.permission) WHERE value ->> 'permission' = 'question'
                                              AND value ->> 'action' = 'deny') THEN 'script' ELSE 'person' END,
                  'part', json(iif(json_valid(p.data), p.data, '{}')))
                FROM session s JOIN message m ON m.session_id = s.id JOIN part p ON p.message_id = m.id
                WHERE s.id = ? AND json_valid(m.data)
                AND (s.revert IS NULL OR m.time_created < coalesce(
                  (SELECT time_created FROM message WHERE id = s.revert ->> 'messageID'), m.time_created + 1))
                ORDER BY m.time_created, m.id, p.id)",
             session)
      .all([&](index::Rows& row) { return BundledRecord{++number, row.integer(), row.text()}; });
}

std::vector<Bundled> list_sessions(const Path& file, const IsWanted& is_wanted) {
  index::Database db(file, theirs);
  std::vector<Bundled> all;
  auto rows = db.query(R"(SELECT s.id, s.parent_id, s.directory, s.time_created, count(*),
                                 max(s.time_updated, max(m.time_updated)) * 1000000
                          FROM session s JOIN message m ON m.session_id = s.id GROUP BY s.id)");
  while (rows.next()) {
    Bundled one{.head = {.id = rows.text(), .parent = rows.text(), .cwd = rows.text(), .started = rows.integer()},
                .stamp = {rows.integer(), rows.integer()}};
    one.records = [file, id = one.head.id] { return parts_of(file, id); };
    if (is_wanted(one.head.id)) all.push_back(std::move(one));
  }
  return all;
}

Strings commands_for(const Places& places, const Path& folder) {
  Strings commands;
  for (const Path& settings : settings_folders(places, folder, "/")) {
    if (settings.filename() == "opencode" || settings.filename() == ".opencode")
      std::ranges::move(prompts_in({settings / "command", settings / "commands"}), std::back_inserter(commands));
    const Json named = setting_in(settings, "command");
    for (const auto& [name, command] : named.fields()) commands.push_back(command["template"].text());
  }
  return commands;
}

class OpenCodeReader : public FormatReader {
 public:
  OpenCodeReader(Conversation& conversation, const Json& /*saved*/) : conversation_(conversation) {}

  bool read(const Field& record, std::int64_t line) override {
    const Field part = record["part"];
    const std::string_view type = part["type"].text();
    const Time time = record["time"].integer().value_or(0);
    const auto origin = from_name<index::Origin>(record["origin"].text()).value_or(index::Origin::script);
    // A fork copies its messages under new ids, with their times.
    const Place place{line, time, std::to_string(time).append(part["callID"].text())};
    conversation_.title = record["title"].text();
    if (type == "tool") read_call(part, place, origin);
    if (type != "text" || part["synthetic"].is_true() || part["ignored"].is_true()) return !type.empty();
    std::string_view text = part["text"].text();
    if (record["role"].text() == "user") {
      // `opencode run` quotes its argument.
      if (origin == index::Origin::script && text.size() > 1 && text.starts_with('"') && text.ends_with('"'))
        text = text.substr(1, text.size() - 2);
      conversation_.prompt(place, origin, saved_.typed_in(text, conversation_.folder()));
    } else if (part["time"]["end"].exists() && !record["is_summary"].is_true()) {
      conversation_.reply(place, text);
    }
    return true;
  }

  Json save() const override { return {}; }

 private:
  void read_call(const Field& call, const Place& place, index::Origin origin) {
    const Field state = call["state"];
    const std::string_view status = state["status"].text();
    if (status != "completed" && status != "error") return;
    const std::string_view id = call["callID"].text();
    const std::string_view tool = call["tool"].text();
    const Field input = state["input"];
    const std::string_view path = input["filePath"].text();
    if (tool == "bash") conversation_.start_command(id, place, input["command"].text());
    if (tool == "read") conversation_.start_read(id, place, path);
    if (tool == "write") conversation_.start_write(id, place, path, input["content"].text());
    if (tool == "edit")
      conversation_.start_write(id, place, path, input["newString"].text(), input["oldString"].text());

    const auto questions = input["questions"].items();
    const auto answers = state["metadata"]["answers"].items();
    for (size_t at = 0; tool == "question" && at < std::min(questions.size(), answers.size()); ++at) {
      TypedText text = separate_typed(answers[at].all_text());
      if (text.typed.empty()) continue;
      text.pasted = questions[at]["question"].text();
      conversation_.typed({place.line, place.time, place.key + text.pasted}, index::TurnKind::answer, origin, text);
    }

    const std::string_view error = state["error"].text();
    if (error.starts_with("The user rejected")) {
      conversation_.end_call(id, index::Outcome::refused);
      constexpr std::string_view lead = "following feedback: ";
      const size_t at = error.find(lead);
      if (at == std::string_view::npos) return conversation_.interrupt(place);
      return conversation_.typed(place, index::TurnKind::refusal, origin,
                                 separate_typed(error.substr(at + lead.size())));
    }
    if (status == "error") return conversation_.end_call(id, index::Outcome::failed, error);
    // A command that fails is still completed, and one that was killed has no code.
    const auto code = tool == "bash" ? state["metadata"]["exit"].integer() : std::optional<std::int64_t>(0);
    conversation_.end_call(id,
                           !code        ? index::Outcome::none
                           : *code == 0 ? index::Outcome::ok
                                        : index::Outcome::failed,
                           state["output"].text());
  }

  Conversation& conversation_;
  SavedPrompts saved_{commands_for};
};

Path database_file(const Places& places) {
  return home(places) / environment("OPENCODE_DB").value_or("opencode.db");
}

}  // namespace

Format transcripts() {
  return {.kind = "opencode",
          .bundle = {database_file, list_sessions, open_reader<OpenCodeReader>},
          .erases_rewound = true};
}

}  // namespace cm::agents::opencode
