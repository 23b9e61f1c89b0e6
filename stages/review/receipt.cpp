#include "stages/review/receipt.h"

#include "base/error.h"
#include "base/unicode.h"
#include "index/memories.h"
#include "stages/review/by_hand.h"

namespace cm {

Receipt receipt_for(Store& store, std::optional<RowId> project, std::string_view name) {
  Database& db = store.db();
  if (const std::vector<Memory> found = memories_named(db, project, name); !found.empty()) {
    const Memory& memory = found.front();
    return {{Question::pending, memory, evidence_of(db, memory.id)},
            events_of_memory(db, memory.id),
            {found.begin() + 1, found.end()}};
  }
  for (auto& item : review_queue(store, project)) {
    if (!name.empty() && (item.memory.id == name || contains(fold(item.memory.value), fold(name))))
      return {std::move(item)};
  }
  fail("no memory matches \"{}\"; `cm list --status all` shows them with their ids", name);
}

Json to_json(Database& db, const Receipt& receipt) {
  return to_json(db, receipt.item).erase("kind").set("history", Json::array_of(receipt.history, [](const auto& event) {
                                                       return to_json(event);
                                                     }));
}

}  // namespace cm
