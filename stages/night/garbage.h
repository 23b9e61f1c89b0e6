// Keeps the store within the `retention` settings.
#pragma once

#include <cstdint>

#include "index/store.h"

namespace cm::night {

struct Sweep {
  std::int64_t turns = 0;  // dropped
  std::int64_t records = 0;
  std::int64_t compressed = 0;
  std::int64_t bytes_before = 0;
  std::int64_t bytes_after = 0;
};

// Call both outside any transaction.
Sweep collect_garbage(index::Store& store);
// Monthly, counted from the first call, or as much more often as keeps the user's limits to within a tenth or a day.
void collect_garbage_if_due(index::Store& store);

}  // namespace cm::night
