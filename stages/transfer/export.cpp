#include "stages/transfer/export.h"

#include <set>

#include "index/entries.h"
#include "index/ideas.h"
#include "index/memories.h"
#include "index/projects.h"
#include "index/record_json.h"
#include "index/sources.h"
#include "index/table_rows.h"
#include "stages/read/redact.h"
#include "stages/transfer/archive.h"

namespace cm {
namespace {

// `ids` are those of the project's sources, memories and ideas.
bool belongs_to(const Json& row, RowId project, const std::set<std::string>& ids) {
  if (!row["project"].is_null()) return row["project"].integer() == project;
  for (const char* column : {"idea", "memory", "source", "id"}) {
    if (!row[column].is_null()) return ids.contains(row[column].text());
  }
  return false;
}

}  // namespace

void export_store(Store& store, std::optional<RowId> project, const std::function<void(const Json&)>& write) {
  Database& db = store.db();
  const ReadView one_moment(db);
  write(Json::object({{"type", "cm-export"}, {"format", archive_format}, {"home", store.places.home.native()}}));
  for (const auto& known : all_projects(db)) {
    if (!project || known.id == *project) write(archived(known));
  }
  std::set<std::string> ids;
  for (const auto& source : list_sources(db, project)) {
    ids.insert(source.id);
    write(archived(source));
    for (const auto& turn : turns_of(db, source.id)) write(archived(turn));
  }
  for (auto& memory : list_memories(db, project)) {
    // A person's own line is stored as they wrote it.
    memory.verbatim = redact(memory.verbatim);
    memory.heading = redact(memory.heading);
    ids.insert(memory.id);
    write(archived(ArchivedMemory{memory, evidence_of(db, memory.id)}));
  }
  // Before the entries, which the topic gate did not know when it let these in.
  for (const auto& idea : list_ideas(db, project)) {
    ids.insert(idea.id);
    write(archived(idea));
  }
  for (const auto table : plain_tables) {
    for_each_row(db, table, [&](const Json& row) {
      if (!project || belongs_to(row, *project, ids)) write(Json::object({{"type", table}, {"row", row}}));
    });
  }
  for (const auto& entry : list_entries(db, project))
    write(Json::object({{"type", "entry"}, {"entry", to_json(entry)}}));
  write(Json::object({{"type", "end"}}));
}

}  // namespace cm
