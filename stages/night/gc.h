// Keeps the store within the `retention` settings.
#pragma once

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
// Every retention.every_days, counted from the first call.
void collect_garbage_if_due(index::Store& store);

}  // namespace cm::night
