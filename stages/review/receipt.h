#pragma once

#include "stages/review/history.h"
#include "stages/review/queue.h"

namespace cm {

struct Receipt {
  ReviewItem item;  // the memory, or a blocked candidate, with its evidence
  std::vector<MemoryEvent> history;
  std::vector<Memory> others;  // that the same words name
};

// By an id or some words, as memories_named() reads them. Throws if nothing matches.
Receipt receipt_for(Store& store, std::optional<RowId> project, std::string_view name);

// The memory's JSON with `history`.
Json to_json(Database& db, const Receipt& receipt);

}  // namespace cm
