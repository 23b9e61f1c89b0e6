#include "stages/install/blocks.h"

#include "base/error.h"
#include "stages/publish/snapshot.h"
#include "stages/publish/target.h"

namespace cm {

std::vector<FileChange> plan_block_removal(Store& store) {
  std::vector<Snapshot> snapshots = snapshots_of(store.db(), {});
  for (const auto& location : enrolled_locations(store.db())) {
    if (!is_folder(location.checkout)) continue;
    const Targets targets = choose_targets(store, location);
    for (auto& snapshot : snapshots_of(store.db(), location.checkout)) {
      if (!targets.is_shared() || snapshot.file != targets.team) snapshots.push_back(std::move(snapshot));
    }
  }
  std::vector<FileChange> changes;
  for (const auto& snapshot : snapshots) {
    const auto before = read_if_exists(snapshot.file);
    if (!before || !find_block(snapshot.file, *before)) continue;
    const std::string rest = with_block(snapshot.file, *before, std::nullopt);
    const bool only_ours = snapshot.preamble && trim(rest) == trim(*snapshot.preamble);
    changes.push_back({snapshot.file, before, only_ours ? std::nullopt : std::optional(rest)});
  }
  return changes;
}

void remove_blocks(Store& store, const std::vector<FileChange>& changes) {
  for (const auto& change : changes) {
    if (!swap_file(change.file, change.before, change.after)) {
      fail("{} changed just now; run the command again", change.file.string());
    }
    log_file_change(store.db(), change);
  }
}

}  // namespace cm
