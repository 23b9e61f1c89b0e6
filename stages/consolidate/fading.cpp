#include "stages/consolidate/fading.h"

#include <fmt/core.h>

#include <algorithm>

#include "index/entries.h"
#include "index/memories.h"
#include "index/sources.h"
#include "index/usage.h"
#include "stages/dream/importance.h"
#include "stages/gate/standing.h"

namespace cm {

void fade(Store& store, const Location& location) {
  Database& db = store.db();
  const Settings settings = store.settings.for_project(location.checkout);
  const std::int64_t days = settings.integer("memory.fade_days");
  Time newest = 0;
  for (const auto& source : list_sources(db, location.project.id))
    newest = std::max(newest, std::min(source.ended, now()));

  for (auto& memory : list_memories(db, location.project.id)) {
    if (memory.status != Status::active && memory.status != Status::pending) continue;
    if (memory.scope == Scope::session && now() - memory.stated > settings.integer("memory.session_hours") * one_hour) {
      change_status(db, memory, Status::stale, "its session is over");
      continue;
    }
    // Counting from `decided` too gives a person time to review what a backfill has just found in old history.
    if (memory.pinned || memory.reviewed || newest - std::max(memory.stated, memory.decided) <= days * one_day)
      continue;
    if (newest - usage_of(db, memory.id).last <= days * one_day) continue;
    const std::vector<Evidence> evidence = evidence_of(db, memory.id);
    const bool was_stated = has_origin(evidence, Origin::person) || has_origin(evidence, Origin::script);
    const bool is_guess =
        memory.status == Status::pending && memory.confidence < settings.number("memory.publish_confidence");
    if (is_guess || (!was_stated && memory.scope != Scope::team)) {
      change_status(db, memory, Status::stale, fmt::format("nothing confirmed it in {} days of work", days));
    }
  }
}

void reweigh(Store& store, RowId project) {
  for (auto& memory : list_memories(store.db(), project)) {
    const Usage usage = memory.status == Status::active ? usage_of(store.db(), memory.id) : Usage();
    if (usage.hits + usage.pulls == 0) continue;
    const int importance = memory_importance(memory, evidence_of(store.db(), memory.id), usage.hits + usage.pulls);
    if (std::exchange(memory.importance, importance) != importance) save_memory(store.db(), memory);
  }
}

void reweigh_entries(Database& db) {
  const Strings sources = sources_with_uncounted_use(db);
  if (sources.empty()) return;
  Transaction transaction(db);
  for (const auto& source : sources) {
    auto entry = find_entry(db, source);
    // A note is weighed at each dream, with its page views and its translations.
    if (!entry || source.starts_with("note:")) continue;
    const Usage usage = usage_of(db, source);
    const bool read_in_depth = usage.pulls > 0 || entry->importance.factors["read_in_depth"].boolean();
    entry->importance = with_usage(entry->importance, usage.hits, read_in_depth);
    save_entry(db, *entry);
  }
  transaction.commit();
}

}  // namespace cm
