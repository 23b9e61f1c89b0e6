// What publishing last saw in each file that holds a block.
#pragma once

#include <vector>

#include "index/database.h"

namespace cm::index {

struct BlockRecord {
  Path file;
  Path checkout;  // empty for the user's global file
  Json state;     // stages/publish/snapshot.h gives it meaning
};

// Writes nothing if the record is the same.
void save_block(Database& db, const BlockRecord& record);
void remove_block(Database& db, const Path& file);
std::vector<BlockRecord> blocks_of(Database& db, const Path& checkout);

}  // namespace cm::index
