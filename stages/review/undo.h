#pragma once

#include <optional>
#include <vector>

#include "stages/publish/publish.h"

namespace cm::review {

struct Undone {
  index::RunRecord run;
  std::vector<index::FileChange> restored;
  std::vector<publish::Publication> publications;
};

// The newest run that concerns the selection and is neither undone nor an undo. Throws if there is none.
index::RowId run_to_undo(index::Database& db, const std::optional<index::Location>& selection);

// Takes a run back, store and files together, as a run of its own. The lines that it published return to the inbox, and
// what a person has decided since stays. Throws, having changed nothing, if a file cannot be taken back.
Undone undo(index::Store& store, index::RowId id);

}  // namespace cm::review
