#include "stages/consolidate/consolidate.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/hash.h"
#include "index/entries.h"
#include "index/importance.h"
#include "index/memories.h"
#include "index/usage.h"
#include "stages/consolidate/default_branch.h"
#include "stages/consolidate/global_proposals.h"
#include "stages/consolidate/staleness.h"
#include "stages/gate/claim.h"
#include "stages/gate/settle.h"

namespace cm::consolidate {
namespace {

// Empty for a project with no memories.
std::string wordings_digest(index::Database& db, index::RowId project) {
  std::string all;
  for (const auto& memory : index::list_memories(db, project))
    all += memory.id + memory.value + join(memory.paths, " ");
  return all.empty() ? all : hash_hex(all);
}

// Runs `step` unless `input` is what it was the last time.
template <typename Step>
void if_changed(index::Database& db, const std::string& name, const std::string& input, Step step) {
  if (index::load_state(db, name).text() == input) return;
  step();
  index::save_state(db, name, input);
}

// Notes have a rule of their own.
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

Strings consolidate_project(index::Store& store, gate::LazyReader& reader, const index::Location& location) {
  index::Database& db = store.db();
  const index::RowId project = location.project.id;
  const auto checkout = Checkout::at(location.checkout);
  const std::string memories = wordings_digest(db, project);
  if (memories.empty()) return {};
  if (const auto tip = checkout ? default_branch_tip(*checkout) : std::nullopt) {
    if_changed(db, fmt::format("checked:{}", project), *tip + memories,
               [&] { check_against_repository(store, location, *tip); });
  }
  return gate::settle(store, reader, project);
}

}  // namespace

Strings consolidate(index::Store& store, const std::optional<index::Location>& selection) {
  index::Database& db = store.db();
  if (store.access() != index::Access::rehearse) index::absorb_noted_use(db, store.places.data);
  reweigh_entries(db);
  Strings notes;
  gate::LazyReader reader(db);
  if (selection) {
    notes = consolidate_project(store, reader, *selection);
  } else {
    for (const auto& project : index::all_projects(db)) {
      try {
        std::ranges::move(consolidate_project(store, reader, index::working_location(db, project)),
                          std::back_inserter(notes));
      } catch (const Error& error) {
        warn(error.what());  // one project's settings file must not stop the others
      }
    }
  }
  std::string published;
  for (const auto& memory : index::list_memories(db)) {
    if (memory.is_active()) published.append(memory.id).append(name_of(memory.scope)).append(memory.value);
  }
  if_changed(db, "proposed", hash_hex(published), [&] { propose_global_preferences(store); });
  return notes;
}

}  // namespace cm::consolidate
