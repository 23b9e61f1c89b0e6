#pragma once

#include <optional>
#include <vector>

#include "stages/publish/publish.h"

namespace cm {

struct Undone {
  RunRecord run;
  std::vector<FileChange> restored;
  std::vector<Publication> publications;
};

// The newest run that concerns the selection and is neither undone nor an undo. Throws if there is none.
RowId run_to_undo(Database& db, const std::optional<Location>& selection);

// Takes a run back, store and files together, as a run of its own. What the run learnt becomes a tombstone, so that
// the next night does not learn it again. Throws, having changed nothing, if a file cannot be taken back.
Undone undo(Store& store, RowId id);

}  // namespace cm
