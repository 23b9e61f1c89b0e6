// From memories to the lines of a block: what fits the budget, and in which order.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "base/settings.h"
#include "index/records.h"
#include "text/block.h"

namespace cm::publish {

// A line of the block that is no memory: it points to index::topic_folder, or withdraws another line.
inline constexpr std::string_view notice_id = "topics";
// No memory has this id, so such a line is not written again.
inline constexpr std::string_view purged_id = "purged";
bool is_notice(const text::BlockItem& item);
// The notice that a line of another file no longer holds, in the form that lay_out() takes.
index::Memory withdrawal_of(const text::BlockItem& item);

text::BlockItem item_of(const index::Memory& memory);

struct Budget {
  std::int64_t lines = std::numeric_limits<std::int32_t>::max();
  std::int64_t bytes = std::numeric_limits<std::int32_t>::max();
  bool points_to_topics = false;
};

Budget budget_of(const Settings& settings);

struct Layout {
  text::Block block;
  std::vector<index::Memory> left_out;
};

// Lines of `current` stay where they are, and new ones go to their sorted place. Pinned lines and those that the store
// does not know stay whatever the budget.
Layout lay_out(std::vector<index::Memory> memories, const text::Block& current, const Budget& budget);

}  // namespace cm::publish
