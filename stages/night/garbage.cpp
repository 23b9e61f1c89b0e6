#include "stages/night/garbage.h"

#include <algorithm>

#include "index/retention.h"
#include "index/search_index.h"

namespace cm::night {
namespace {

constexpr const char* last_collection = "last_gc";

// Aims a tenth below the limit, so that the next night does not start over. Search's index is rebuilt in each round,
// since it is part of the size.
std::int64_t shrink_to(index::Database& db, std::int64_t limit) {
  std::int64_t dropped = 0;
  for (;;) {
    index::update_search_index(db);
    index::compact(db);
    const auto size = static_cast<double>(index::bytes_in_use(db));
    if (limit == 0 || size <= static_cast<double>(limit)) return dropped;
    const std::int64_t more =
        index::drop_conversations(db, index::time_of_oldest_share(db, 1 - 0.9 * static_cast<double>(limit) / size));
    if (more == 0) return dropped;
    dropped += more;
  }
}

}  // namespace

Sweep collect_garbage(index::Store& store) {
  constexpr Time cold_after = 90 * one_day;
  index::Database& db = store.db();
  // No stored time lies before 0, which so stands for "keep for ever".
  const auto horizon = [&](const char* key) {
    const std::int64_t days = store.settings.integer(key);
    return days == 0 ? 0 : now() - days * one_day;
  };
  Sweep sweep{.bytes_before = index::bytes_in_use(db)};
  sweep.turns = index::drop_tool_events(db, horizon("retention.tool_days"));
  sweep.turns += index::drop_conversations(db, horizon("retention.conversation_days"));
  sweep.records = index::drop_old_records(db, horizon("retention.log_days"));
  sweep.compressed = index::compress_turns(db, now() - cold_after);
  sweep.turns += shrink_to(db, store.settings.integer("retention.max_megabytes") * 1'000'000);
  sweep.bytes_after = index::bytes_in_use(db);
  index::save_state(db, last_collection, now());
  return sweep;
}

void collect_garbage_if_due(index::Store& store) {
  if (store.access() != index::Access::write) return;
  Time period = store.settings.integer("retention.max_megabytes") > 0 ? one_day : 30 * one_day;
  for (const char* key : {"retention.tool_days", "retention.conversation_days", "retention.log_days"}) {
    const std::int64_t days = store.settings.integer(key);
    if (days > 0) period = std::min(period, std::max(one_day, days * one_day / 10));
  }
  const Time waited = now() - index::load_state(store.db(), last_collection).integer();
  // After a first run or a jump of the clock the wait starts over: a clock years ahead would make everything old.
  if (waited < 0 || waited > period + 365 * one_day) return index::save_state(store.db(), last_collection, now());
  if (waited >= period) collect_garbage(store);
}

}  // namespace cm::night
