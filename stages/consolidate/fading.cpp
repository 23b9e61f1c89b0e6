#include "stages/consolidate/fading.h"

#include <fmt/core.h>

#include <algorithm>

#include "index/entries.h"
#include "index/importance.h"
#include "index/memories.h"
#include "index/sources.h"
#include "index/usage.h"
#include "stages/gate/standing.h"

namespace cm::consolidate {

void fade(index::Store& store, const index::Location& location) {
  index::Database& db = store.db();
  const Settings settings = store.settings.for_project(location.checkout);
  const std::int64_t days = settings.integer("memory.fade_days");
  Time newest = 0;
  for (const auto& source : index::list_sources(db, location.project.id))
    newest = std::max(newest, std::min(source.ended, now()));

  for (auto& memory : index::list_memories(db, location.project.id)) {
    if (memory.status != index::Status::active && memory.status != index::Status::pending) continue;
    if (memory.scope == index::Scope::session &&
        now() - memory.stated > settings.integer("memory.session_hours") * one_hour) {
      index::change_status(db, memory, index::Status::stale, "its session is over");
      continue;
    }
    // Counting from `decided` too gives a person time to review what a backfill has just found in old history.
    if (memory.pinned || memory.reviewed || newest - std::max(memory.stated, memory.decided) <= days * one_day)
      continue;
    if (newest - index::usage_of(db, memory.id).last <= days * one_day) continue;
    const std::vector<index::Evidence> evidence = index::evidence_of(db, memory.id);
    const bool was_stated =
        gate::has_origin(evidence, index::Origin::person) || gate::has_origin(evidence, index::Origin::script);
    const bool is_guess =
        memory.status == index::Status::pending && memory.confidence < settings.number("memory.publish_confidence");
    if (is_guess || (!was_stated && memory.scope != index::Scope::team)) {
      index::change_status(db, memory, index::Status::stale,
                           fmt::format("nothing confirmed it in {} days of work", days));
    }
  }
}

void reweigh(index::Store& store, index::RowId project) {
  for (auto& memory : index::list_memories(store.db(), project)) {
    const index::Usage usage =
        memory.status == index::Status::active ? index::usage_of(store.db(), memory.id) : index::Usage();
    if (usage.hits + usage.pulls == 0) continue;
    const int importance =
        gate::memory_importance(memory, index::evidence_of(store.db(), memory.id), usage.hits + usage.pulls);
    if (std::exchange(memory.importance, importance) != importance) index::save_memory(store.db(), memory);
  }
}

void reweigh_entries(index::Database& db) {
  const Strings sources = index::sources_with_uncounted_use(db);
  if (sources.empty()) return;
  index::Transaction transaction(db);
  for (const auto& source : sources) {
    auto entry = index::find_entry(db, source);
    // A note is weighed at each dream, with its page views and its translations.
    if (!entry || source.starts_with("note:")) continue;
    const index::Usage usage = index::usage_of(db, source);
    const bool read_in_depth = usage.pulls > 0 || entry->importance.factors["read_in_depth"].boolean();
    entry->importance = index::with_usage(entry->importance, usage.hits, read_in_depth);
    index::save_entry(db, *entry);
  }
  transaction.commit();
}

}  // namespace cm::consolidate
