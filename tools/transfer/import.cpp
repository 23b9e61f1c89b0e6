#include "tools/transfer/import.h"

#include <algorithm>
#include <unordered_map>

#include "base/error.h"
#include "index/entries.h"
#include "index/ideas.h"
#include "index/privacy.h"
#include "index/purge.h"
#include "index/record_json.h"
#include "index/sources.h"
#include "index/table_rows.h"
#include "stages/gate/topics.h"
#include "text/redact.h"

namespace cm::transfer {
namespace {

class Importer {
 public:
  Importer(index::Store& store, PathMap map) : store_(store), db_(store.db()), map_(std::move(map)), privacy_(store) {}

  void begin(const Json& header) {
    if (header["type"].text() != "cm-export") fail("this is not a file that `cm export` wrote");
    format_ = header["format"].integer();
    if (format_ > archive_format) fail("a newer cm wrote it: upgrade cm");
    map_.emplace_back(header["home"].text(), store_.places.home);
    std::ranges::stable_sort(map_, std::greater(), [](const auto& pair) { return pair.first.native().size(); });
  }

  void take(const Json& record) {
    const std::string type = record["type"].text();
    if (type != "memory") merge_memories();
    if (type == "project") return take_project(record);
    if (type == "source") return take_source(source_from_archive(record));
    if (type == "turn") return take_turn(turn_from_archive(record));
    if (type == "memory") return take_memory(memory_from_archive(record, format_));
    if (type == "idea") return take_idea(idea_from_archive(record));
    if (type == "routine") return take_routine(routine_from_archive(record));
    if (type == "entry") return take_entry(index::entry_from_json(record["entry"]));
    if (type == "end") return finish();
    if (format_ == 1 && type == "model_backed") return;  // today's rules read its sources again
    const auto* table = std::ranges::find(plain_tables, type);
    if (table == plain_tables.end()) fail("there is no record of type \"{}\"", type);
    take_row(*table, record["row"]);
  }

  const ImportReport& report() const { return report_; }

 private:
  Path mapped(const Path& path) const {
    for (const auto& [theirs, ours] : map_) {
      if (is_within(path, theirs)) return path == theirs ? ours : ours / path.lexically_relative(theirs);
    }
    return path;
  }

  // Nothing for a project that is excluded here.
  std::optional<index::Location> location_of(index::RowId their_project) {
    const auto found = projects_.find(their_project);
    if (found == projects_.end()) fail("the project {} is not in the file", their_project);
    // Asked each time, since a later project may have been merged with this one.
    index::Location location = finder_.locate(found->second.root, found->second.remote);
    if (privacy_.rules_in(location.checkout, location.project.id).folder_is_excluded) return std::nullopt;
    return location;
  }

  void take_project(const Json& record) {
    index::Project project{record["id"].integer(), mapped(record["root"].text()), record["remote"].text()};
    if (project.root.empty()) fail("a project needs a \"root\"");
    // A clone of the same remote is the same project, wherever it lies.
    for (const auto& ours : index::all_projects(db_)) {
      if (!project.remote.empty() && ours.remote == project.remote && !is_folder(project.root)) {
        project.root = index::working_location(db_, ours).checkout;
        map_.insert(map_.begin(), {record["root"].text(), project.root});
      }
    }
    projects_[project.id] = project;
    if (location_of(project.id)) report_.projects.emplace_back(record["root"].text(), project.root);
  }

  void take_source(index::Source source) {
    if (source.hidden) return private_sources_.push_back(source.id);
    if (source.project == 0) return;  // it could not be read
    const auto location = location_of(source.project);
    source.project = location ? location->project.id : 0;
    source.file = mapped(source.file);
    source.cwd = mapped(source.cwd);
    source.title = text::redact(source.title);
    const auto ours = index::find_source(db_, source.id);
    if (!location || (ours && ours->hidden) || privacy_.excludes(source)) {
      ++report_.excluded;
      kept_out_.insert(source.id);
      return;
    }
    sources_[source.id] = source.dreamt_to;
    if (ours) return;
    new_sources_.insert(source.id);
    source.dreamt_to = 0;
    index::save_source(db_, source);
    ++report_.sources;
  }

  void take_turn(index::Turn turn) {
    if (kept_out_.contains(turn.source)) return;
    if (!sources_.contains(turn.source)) fail("the source {} is not in the file", turn.source);
    const index::RowId theirs = turn.id;
    turn.text = text::redact(turn.text);
    turn.detail = text::redact(turn.detail);
    const bool is_new = index::add_turn(db_, turn);
    turns_[theirs] = is_new ? turn.id : index::turn_with_fingerprint(db_, turn.fingerprint);
    if (!is_new) return;
    ++report_.turns;
    if (theirs <= sources_[turn.source] && new_sources_.contains(turn.source)) dreamt_to_[turn.source] = turn.id;
  }

  index::RowId our_turn(index::RowId theirs) const {
    const auto found = turns_.find(theirs);
    return found == turns_.end() ? 0 : found->second;
  }

  void take_memory(ArchivedMemory record) {
    const bool loses_some =
        std::erase_if(record.evidence, [&](const auto& piece) { return kept_out_.contains(piece.source); }) > 0;
    if (!location_of(record.memory.project) || (loses_some && record.evidence.empty())) return;
    for (auto& piece : record.evidence) {
      piece.file = mapped(piece.file);
      piece.turn = our_turn(piece.turn);
      piece.quote = text::redact(piece.quote);
    }
    waiting_[record.memory.project].push_back(std::move(record));
  }

  void merge_memories() {
    for (auto& [project, records] : std::exchange(waiting_, {})) {
      if (const auto location = location_of(project)) {
        import_memories(store_, vocabulary_, *location, std::move(records), ids_, report_.memories);
      }
    }
  }

  void take_idea(index::Idea idea) {
    const auto location = location_of(idea.project);
    if (!location || (format_ == 1 && idea.title.starts_with("Skill: "))) return;  // routines replace those
    const std::string theirs = std::exchange(idea.id, index::idea_id(location->project, idea.title));
    idea.project = location->project.id;
    const std::vector<index::Idea> ours = index::list_ideas(db_, idea.project);
    if (std::ranges::find(ours, idea.id, &index::Idea::id) != ours.end()) return;
    if (idea.status == index::Status::pending &&
        !gate::TopicGate(store_, vocabulary_, *location).check(idea.title, idea.angle).allows()) {
      return;
    }
    index::save_idea(db_, idea);
    ids_[theirs] = idea.id;
  }

  void take_routine(index::Routine routine) {
    const auto location = location_of(routine.project);
    const auto is_kept_out = [&](const auto& piece) { return kept_out_.contains(piece.source); };
    if (!location || std::ranges::any_of(routine.evidence, is_kept_out)) return;
    routine.project = location->project.id;
    routine.text = text::redact(routine.text);
    for (auto& piece : routine.evidence) {
      piece.turn = our_turn(piece.turn);
      piece.quote = text::redact(piece.quote);
    }
    index::save_model_routine(db_, routine);
  }

  void take_entry(const index::Entry& entry) {
    if (sources_.contains(entry.source) && !index::find_entry(db_, entry.source)) index::save_entry(db_, entry);
  }

  void take_row(std::string_view table, Json row) {
    for (const auto& [column, value] : Json(row).fields()) {
      // A check may hold in every project, and need not come from a memory.
      if ((column == "project" && value.integer() == 0) || (column == "memory" && value.text().empty())) continue;
      if (column == "project") {
        const auto location = location_of(value.integer());
        if (!location) return;
        row.set(column, location->project.id);
      } else if (column == "memory" || column == "idea") {
        if (!ids_.contains(value.text())) return;
        row.set(column, ids_[value.text()]);
      } else if (column == "turn" || column == "read_to") {
        row.set(column, our_turn(value.integer()));
      } else if (column == "file" || column == "path") {
        row.set(column, mapped(value.text()).native());
      } else if (column == "source" && kept_out_.contains(value.text())) {
        return;
      }
    }
    index::add_row_if_new(db_, table, row);
  }

  void finish() {
    for (const auto& [id, turn] : dreamt_to_) {
      index::Source source = index::find_source(db_, id).value_or(index::Source());
      source.dreamt_to = turn;
      index::save_source(db_, source);
    }
    // What is private on one machine is private on both.
    for (const auto& id : private_sources_) index::hide_source(store_, id);
  }

  index::Store& store_;
  index::Database& db_;
  PathMap map_;
  index::Privacy privacy_;
  index::ProjectFinder finder_{store_};
  index::Vocabulary vocabulary_{db_};
  ImportReport report_;
  // All by their ids.
  std::map<index::RowId, index::Project> projects_;
  std::map<std::string, index::RowId> sources_;  // to the last turn that their rules saw
  std::map<std::string, index::RowId> dreamt_to_;
  std::set<std::string> new_sources_;
  std::set<std::string> kept_out_;
  Strings private_sources_;
  std::unordered_map<index::RowId, index::RowId> turns_;
  std::int64_t format_ = archive_format;
  std::map<std::string, std::string> ids_;  // of memories and ideas
  std::map<index::RowId, std::vector<ArchivedMemory>> waiting_;
};

}  // namespace

ImportReport import_archive(index::Store& store, std::istream& archive, const std::string& name, PathMap map) {
  index::Transaction transaction(store.db());
  Importer importer(store, std::move(map));
  std::string last_type;
  std::string line;
  for (std::int64_t number = 1; std::getline(archive, line); ++number) {
    if (trim(without_bom(line)).empty()) continue;
    try {
      const Json record = Json::parse(line, "not JSON");
      if (last_type == "end") fail("there is more after the end");
      last_type.empty() ? importer.begin(record) : importer.take(record);
      last_type = record["type"].text();
    } catch (const Error& error) {
      fail("{}:{}: {}; nothing was imported", name, number, error.what());
    }
  }
  if (last_type != "end") fail("{} is empty or cut short; nothing was imported", name);
  transaction.commit();
  return importer.report();
}

}  // namespace cm::transfer
