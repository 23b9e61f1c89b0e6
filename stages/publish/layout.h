// From memories to the lines of a block: what fits the budget, and in which order.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "index/records.h"
#include "text/block.h"

namespace cm::publish {

// The line of the block that points to index::topic_folder.
inline constexpr std::string_view topic_pointer_id = "topics";
bool is_topic_pointer(const text::BlockItem& item);

text::BlockItem item_of(const index::Memory& memory);

struct Budget {
  std::int64_t lines = std::numeric_limits<std::int32_t>::max();
  std::int64_t bytes = std::numeric_limits<std::int32_t>::max();
  bool points_to_topics = false;
};

struct Layout {
  text::Block block;
  std::vector<index::Memory> left_out;
};

// Lines of `current` stay where they are, and new ones go to their sorted place. Pinned lines and those that the store
// does not know stay whatever the budget.
Layout lay_out(std::vector<index::Memory> memories, const text::Block& current, const Budget& budget);

}  // namespace cm::publish
