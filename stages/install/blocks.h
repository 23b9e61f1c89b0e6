#pragma once

#include <vector>

#include "index/runs.h"
#include "index/store.h"

namespace cm {

// What it takes to remove our block from every file that we publish to, but for those that a team shares.
std::vector<FileChange> plan_block_removal(Store& store);

// Logged under the living Run. The memories stay in the store.
void remove_blocks(Store& store, const std::vector<FileChange>& changes);

}  // namespace cm
