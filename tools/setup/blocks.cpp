#include "tools/setup/blocks.h"

#include "base/error.h"
#include "stages/publish/snapshot.h"
#include "stages/publish/target.h"

namespace cm::setup {

std::vector<index::FileChange> plan_block_removal(index::Store& store) {
  std::vector<publish::Snapshot> snapshots = publish::snapshots_of(store.db(), {});
  for (const auto& location : index::enrolled_locations(store.db())) {
    if (!is_folder(location.checkout)) continue;
    const publish::Targets targets = publish::choose_targets(store, location);
    for (auto& snapshot : publish::snapshots_of(store.db(), location.checkout)) {
      if (!targets.is_shared() || snapshot.file != targets.team) snapshots.push_back(std::move(snapshot));
    }
  }
  std::vector<index::FileChange> changes;
  for (const auto& snapshot : snapshots) {
    const auto before = read_if_exists(snapshot.file);
    if (!before || !text::find_block(snapshot.file, *before)) continue;
    const std::string rest = text::with_block(snapshot.file, *before, std::nullopt);
    const bool only_ours = snapshot.preamble && trim(rest) == trim(*snapshot.preamble);
    changes.push_back({snapshot.file, before, only_ours ? std::nullopt : std::optional(rest)});
  }
  return changes;
}

void remove_blocks(index::Store& store, const std::vector<index::FileChange>& changes) {
  for (const auto& change : changes) {
    if (!swap_file(change.file, change.before, change.after)) {
      fail("{} changed just now; run the command again", change.file.string());
    }
    index::log_file_change(store.db(), change);
  }
}

}  // namespace cm::setup
