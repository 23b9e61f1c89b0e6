// A person's answers to the inbox. They change the store under the living Run.
#pragma once

#include <string>
#include <vector>

#include "stages/review/history.h"
#include "stages/review/inbox.h"

namespace cm::review {

// What becomes of the line that a conflict was shown beside. No other line is ever taken away.
enum class Rival { replace, keep };

// Publishes it whatever the gate said, in a person's own `wording` if that is given, or makes it global if that was
// the question. A new wording that clashes with another published line waits beside that line. Gives the memory as it
// then stands.
index::Memory accept(index::Store& store, const ReviewItem& item, std::string_view wording = {},
                     Rival rival = Rival::replace);
// A memory is forgotten in all the wordings of its row, a blocked one leaves the queue, and a proposal is not made
// again.
index::Memory reject(index::Store& store, const ReviewItem& item);

struct Receipt {
  ReviewItem item;
  std::vector<MemoryEvent> history;
  std::vector<index::Memory> others;  // that the same words name
};

// By an id or some words, as memories_named() reads them. Throws if nothing matches.
Receipt receipt_for(index::Store& store, std::optional<index::RowId> project, std::string_view name);
// The memory's JSON with `history`.
Json to_json(index::Database& db, const Receipt& receipt);

}  // namespace cm::review
