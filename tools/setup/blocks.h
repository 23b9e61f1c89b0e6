#pragma once

#include <vector>

#include "index/runs.h"
#include "index/store.h"

namespace cm::setup {

// What it takes to remove our block from every file that we publish to, but for those that a team shares.
std::vector<index::FileChange> plan_block_removal(index::Store& store);

// Logged under the living Run. The memories stay in the store.
void remove_blocks(index::Store& store, const std::vector<index::FileChange>& changes);

}  // namespace cm::setup
