// Keeps a vector for each message that search knows.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "index/store.h"

namespace cm::embeddings {

// Gets a line of progress now and then, and stops the work by returning false.
using GoOn = std::function<bool(std::string_view)>;

struct TurnsEmbedded {
  std::int64_t turns = 0;
  std::int64_t waiting_sources = 0;
};

// Of one project or of all: the newest sources first, up to embeddings.turns_per_run. Also drops the vectors of sources
// that are gone. Does nothing with embeddings off, or in a rehearsal. Call it outside any transaction.
TurnsEmbedded embed_new_turns(index::Store& store, std::optional<index::RowId> project, const GoOn& go_on = {});

}  // namespace cm::embeddings
