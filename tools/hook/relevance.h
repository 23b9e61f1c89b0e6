// Which memories bear on a prompt or a file. A wrong one costs the agent more than a missed one, so usually none does.
#pragma once

#include <string_view>
#include <vector>

#include "index/recall_memories.h"

namespace cm::hook {

// Best first. The pointers are into `memories`. `project_name` and `habits` are words that any prompt may have.
std::vector<const index::MemoryLine*> bearing_on_prompt(const std::vector<index::MemoryLine>& memories,
                                                        std::string_view prompt, std::string_view project_name,
                                                        const std::vector<index::Habit>& habits);

// Whether the text names the file or a folder above it. `file` is relative to the checkout.
bool names_file(std::string_view text, std::string_view file);

}  // namespace cm::hook
