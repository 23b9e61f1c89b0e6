#include "tools/transfer/export.h"

#include <set>

#include "index/entries.h"
#include "index/ideas.h"
#include "index/memories.h"
#include "index/projects.h"
#include "index/record_json.h"
#include "index/sources.h"
#include "index/table_rows.h"
#include "text/redact.h"
#include "tools/transfer/archive.h"

namespace cm::transfer {
namespace {

// `ids` are those of the project's sources, memories and ideas.
bool belongs_to(const Json& row, index::RowId project, const std::set<std::string>& ids) {
  if (!row["project"].is_null()) return row["project"].integer() == project;
  for (const char* column : {"idea", "memory", "source", "id"}) {
    if (!row[column].is_null()) return ids.contains(row[column].text());
  }
  return false;
}

}  // namespace

void export_store(index::Store& store, std::optional<index::RowId> project,
                  const std::function<void(const Json&)>& write) {
  index::Database& db = store.db();
  const auto one_moment = db.hold_still();
  write(Json::object({{"type", "cm-export"}, {"format", archive_format}, {"home", store.places.home.native()}}));
  for (const auto& known : index::all_projects(db)) {
    if (!project || known.id == *project) write(archived(known));
  }
  std::set<std::string> ids;
  for (const auto& source : index::list_sources(db, project)) {
    ids.insert(source.id);
    write(archived(source));
    for (const auto& turn : index::turns_of(db, source.id)) write(archived(turn));
  }
  for (auto& memory : index::list_memories(db, project)) {
    // A person's own line is stored as they wrote it.
    memory.verbatim = text::redact(memory.verbatim);
    memory.heading = text::redact(memory.heading);
    ids.insert(memory.id);
    write(archived(ArchivedMemory{memory, index::sightings_of(db, memory.id), index::decisions_of(db, memory.id)}));
  }
  // Before the entries, which the topic gate did not know when it let these in.
  for (const auto& idea : index::list_ideas(db, project)) {
    ids.insert(idea.id);
    write(archived(idea));
  }
  for (const auto& known : index::all_projects(db)) {
    if (project && known.id != *project) continue;
    for (const auto& routine : index::model_routines(db, known.id)) write(archived(routine));
  }
  for (const auto table : plain_tables) {
    index::for_each_row(db, table, [&](const Json& row) {
      if (!project || belongs_to(row, *project, ids)) write(Json::object({{"type", table}, {"row", row}}));
    });
  }
  for (const auto& entry : index::list_entries(db, project))
    write(Json::object({{"type", "entry"}, {"entry", to_json(entry)}}));
  write(Json::object({{"type", "end"}}));
}

}  // namespace cm::transfer
