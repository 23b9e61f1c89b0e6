#include "stages/review/history.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/diff.h"
#include "base/git.h"
#include "base/unicode.h"
#include "index/memories.h"
#include "index/record_json.h"
#include "index/sources.h"

namespace cm::review {
namespace {

std::string what_happened(const Json& before, const Json& after) {
  const std::string status = after["status"].text();
  if (after.is_null()) return "";
  if (before["status"] != after["status"]) {
    if (status == "blocked" && before["status"].text() != "active") return "";
    if (status == "active") return before.is_null() ? "learnt" : "activated";
    return status == "pending" ? "pooled" : status;
  }
  if (before["value"] != after["value"]) return "reworded";
  if (before["scope"] != after["scope"]) return "moved to " + after["scope"].text();
  return before["stated"] != after["stated"] ? "confirmed" : "";
}

// The log of format 1 has only the status.
index::Reason reason_in(const Json& row) {
  if (const auto reason = from_name<index::Reason>(row["reason_code"].text())) return *reason;
  using enum index::Reason;
  for (const index::Reason usual : {ordered, replaced, faded, forgotten}) {
    if (name_of(status_of(usual)) == row["status"].text()) return usual;
  }
  return unsure;
}

// Joins the changes that one run made to one memory.
std::vector<MemoryEvent> events_from(index::Database& db, const std::vector<index::RowChange>& changes) {
  std::vector<index::RowChange> joined;
  std::map<std::pair<index::RowId, std::string>, size_t> places;
  for (const auto& change : changes) {
    if (change.table != "memories") continue;
    const auto [place, is_first] = places.try_emplace({change.run, change.row}, joined.size());
    if (is_first) joined.push_back(change);
    joined[place->second].after = change.after;
  }
  std::vector<MemoryEvent> events;
  for (const auto& change : joined) {
    std::string what = what_happened(change.before, change.after);
    if (what.empty()) continue;
    const Json& row = change.after;
    const index::Standing logged{.explanation = row["reason"].text(), .other = row["other"].text()};
    const bool is_explained = change.before["reason"] != row["reason"] && what != "learnt" && what != "confirmed";
    events.push_back({index::find_run(db, change.run).value_or(index::RunRecord()),
                      {.id = change.row,
                       .project = row["project"].integer(),
                       .key = row["key"].text(),
                       .value = row["value"].text(),
                       .standing = {.reason = reason_in(row),
                                    .explanation = is_explained ? index::explanation_in_words(db, logged) : ""}},
                      std::move(what),
                      change.before["status"].text() == "active"});
  }
  return events;
}

bool is_dream(const index::RunRecord& run) {
  return contains({"dream", "dream-write", "mcp dream", "agent-cycle"}, run.command);
}

// The memory that a run was made for, in quotes; empty if there is none.
std::string subject_of(index::Database& db, const index::RunRecord& run) {
  constexpr size_t longest_subject = 80;
  const std::vector<index::RowChange> changes = index::row_changes_of(db, run.id);
  auto named = std::ranges::find(changes, "decisions", &index::RowChange::table);
  if (named == changes.end()) named = std::ranges::find(changes, "evidence", &index::RowChange::table);
  if (named == changes.end()) return "";
  const std::string id = named->after["memory"].text();
  std::string value = index::find_memory(db, id).value_or(index::Memory()).value;
  for (const auto& change : changes) {
    if (change.table == "memories" && change.row == id) value = change.after["value"].text();
  }
  return value.empty() ? "" : '"' + shorten(value, longest_subject) + '"';
}

}  // namespace

std::string title_of(index::Database& db, const index::RunRecord& run) {
  static const std::map<std::string, std::string> verbs{
      {"accept", "Accepted"}, {"both", "Accepted"},       {"edit", "Reworded to"},
      {"reject", "Rejected"}, {"restore", "Restored"},    {"forget", "Forgot"},
      {"promote", "Moved"},   {"remember", "Remembered"}, {"ideas-add", "Suggested"}};
  static const std::map<std::string, std::string> titles{{"publish", "Published the block"},
                                                         {"consolidate", "Retired what is out of date"},
                                                         {"routines save", "Saved a routine as a skill"},
                                                         {"routines dismiss", "Dismissed a routine"},
                                                         {"review check", "Had a hook check a rule"},
                                                         {"review word", "Sharpened a rule"},
                                                         {"review move", "Made a path rule"}};
  const std::string& command = run.command;
  if (const auto undone = index::find_run(db, run.undoes)) return "Undid: " + title_of(db, *undone);
  if (is_dream(run)) return "Learnt from new conversations";
  if (const auto title = titles.find(command); title != titles.end()) return title->second;
  for (const std::string_view start : {"edits in ", "serve: edit "}) {
    if (command.starts_with(start)) return "You edited " + Path(command.substr(start.size())).filename().string();
  }
  const auto verb = verbs.find(command.substr(command.rfind(' ') + 1));
  const std::string subject = verb == verbs.end() ? "" : subject_of(db, run);
  if (!subject.empty()) return verb->second + " " + subject;
  return command.starts_with("review ") ? "Answered a row of the inbox" : fmt::format("Ran `cm {}`", command);
}

std::vector<MemoryEvent> events_of_run(index::Database& db, const index::RunRecord& run) {
  std::vector<MemoryEvent> events;
  index::for_each_changed_memory(db, run.id, [&](const index::RowChange& change) {
    std::ranges::move(events_from(db, {change}), std::back_inserter(events));
  });
  return events;
}

std::vector<MemoryEvent> events_of_memory(index::Database& db, std::string_view id) {
  return events_from(db, index::history_of_memory(db, id));
}

std::string describe(const MemoryEvent& event) {
  const index::Memory& memory = event.memory;
  return fmt::format("{:<10} {}  {}{}", event.what, memory.id, memory.value,
                     memory.standing.explanation.empty() ? "" : " (" + memory.standing.explanation + ")");
}

std::int64_t newly_blocked_by(index::Database& db, index::RowId run) {
  return index::count_sighted(db, run, index::Reason::repeats_line);
}

std::string tally(const std::vector<MemoryEvent>& events) {
  std::map<std::string, int> counts;
  for (const auto& event : events) ++counts[event.what];
  Strings parts;
  for (const auto& [what, count] : counts) parts.push_back(fmt::format("{} {}", count, what));
  return join(parts, ", ");
}

Json to_json(const MemoryEvent& event) {
  return Json::object({{"run", index::number_or_null(event.run.id)},
                       {"time", index::time_json(event.run.time)},
                       {"command", event.run.command},
                       {"what", event.what},
                       {"id", event.memory.id},
                       {"key", event.memory.key},
                       {"value", event.memory.value},
                       {"status", name_of(event.memory.status())},
                       {"reason", index::text_or_null(event.memory.standing.explanation)}});
}

Json to_json(index::Database& db, const index::RunRecord& run) {
  const auto file_json = [](const index::FileChange& change) {
    return Json::object(
        {{"file", change.file.native()}, {"diff", unified_diff(change.file.native(), change.before, change.after)}});
  };
  return Json::object({{"id", run.id},
                       {"time", index::time_json(run.time)},
                       {"command", run.command},
                       {"title", title_of(db, run)},
                       {"undoes", index::number_or_null(run.undoes)},
                       {"undone_by", index::number_or_null(run.undone_by)},
                       {"changes", Json::array_of(events_of_run(db, run))},
                       {"files", Json::array_of(index::file_changes_of(db, run.id), file_json)}});
}

bool concerns(index::Database& db, const index::RunRecord& run, const index::Location& location) {
  bool names_a_project = false;
  for (const auto& change : index::row_changes_of(db, run.id)) {
    const Json& row = change.latest();
    const auto source =
        row["project"].is_null() ? index::find_source(db, row["source"].text(row["id"].text())) : std::nullopt;
    if (!source && row["project"].is_null()) continue;
    if ((source ? source->project : row["project"].integer()) == location.project.id || row["scope"].text() == "global")
      return true;
    names_a_project = true;
  }
  std::vector<index::Location> known = index::enrolled_locations(db);
  for (const auto& project : index::all_projects(db)) {
    if (Checkout::containing(project.root)) known.push_back({project, project.root});
  }
  for (const auto& change : index::file_changes_of(db, run.id)) {
    for (const auto& other : known) names_a_project = names_a_project || is_within(change.file, other.checkout);
    if (is_within(change.file, location.checkout)) return true;
  }
  return !names_a_project;
}

std::vector<index::RunRecord> runs_of(index::Database& db, const std::optional<index::Location>& selection,
                                      size_t limit, Time since) {
  std::vector<index::RunRecord> runs;
  for (const auto& run : index::list_runs(db)) {
    if (runs.size() == limit || run.time < since) break;
    if (!selection || concerns(db, run, *selection)) runs.push_back(run);
  }
  return runs;
}

std::vector<index::RunRecord> last_dreams(index::Database& db, const index::Location& location) {
  std::vector<index::RunRecord> dreams;
  for (const auto& run : index::list_runs(db)) {
    if (!dreams.empty() && run.time < dreams.front().time - one_day) break;
    if (is_dream(run) && concerns(db, run, location)) dreams.push_back(run);
  }
  return dreams;
}

}  // namespace cm::review
