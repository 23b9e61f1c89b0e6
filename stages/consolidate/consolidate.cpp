#include "stages/consolidate/consolidate.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/hash.h"
#include "index/memories.h"
#include "index/usage.h"
#include "stages/consolidate/default_branch.h"
#include "stages/consolidate/fading.h"
#include "stages/consolidate/global_proposals.h"
#include "stages/consolidate/merge.h"
#include "stages/consolidate/staleness.h"
#include "stages/gate/claim.h"

namespace cm::consolidate {
namespace {

// Differs once a memory of the project is published, retired or reworded.
std::string fingerprint(index::Database& db, std::optional<index::RowId> project) {
  std::string all;
  for (const auto& memory : index::list_memories(db, project)) {
    if (memory.status != index::Status::active && memory.status != index::Status::stale) continue;
    all.append(memory.id).append(name_of(memory.status)).append(name_of(memory.scope)).append(memory.value);
  }
  return all.empty() ? all : hash_hex(all);
}

// Runs `step` unless the memories and `input` are as it left them the last time.
template <typename Step>
void if_changed(index::Database& db, std::string_view name, std::optional<index::RowId> project,
                const std::string& input, Step step) {
  const std::string key = fmt::format("{}:{}", name, project.value_or(0));
  if (index::load_state(db, key).text() == input + fingerprint(db, project)) return;
  step();
  index::save_state(db, key, input + fingerprint(db, project));
}

// Read when the first project needs them, and kept for the others.
struct WordLists {
  index::Vocabulary vocabulary;
  std::shared_ptr<const gate::ClaimReader> reader;
};

void consolidate_project(index::Store& store, WordLists& words, const index::Location& location) {
  index::Database& db = store.db();
  const index::RowId project = location.project.id;
  if (index::list_memories(db, project).empty()) return;
  const auto checkout = is_folder(location.checkout) ? Checkout::containing(location.checkout) : std::nullopt;
  if (const auto tip = checkout && checkout->root == location.checkout ? default_branch_tip(*checkout) : std::nullopt) {
    if_changed(db, "checked", project, *tip, [&] { check_against_repository(store, location, *tip); });
  }
  if_changed(db, "merged", project, store.settings.text("model.backend"), [&] {
    words.reader = gate::ClaimReader::shared(words.vocabulary);
    merge_memories(store, words.vocabulary, location);
  });
  index::Transaction transaction(db);
  fade(store, location);
  reweigh(store, project);
  transaction.commit();
}

}  // namespace

void consolidate(index::Store& store, const std::optional<index::Location>& selection) {
  index::Database& db = store.db();
  if (store.access() != index::Access::rehearse) index::absorb_noted_use(db, store.places.data);
  reweigh_entries(db);
  WordLists words{index::Vocabulary(db)};
  if (selection) {
    consolidate_project(store, words, *selection);
  } else {
    for (const auto& project : index::all_projects(db)) {
      try {
        consolidate_project(store, words, index::working_location(db, project));
      } catch (const Error& error) {
        warn(error.what());  // one project's settings file must not stop the others
      }
    }
  }
  if_changed(db, "proposed", std::nullopt, "", [&] { propose_global_preferences(store); });
}

}  // namespace cm::consolidate
