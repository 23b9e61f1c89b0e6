// Letting go of old rows. Memories, their receipts and the turns that those cite are never touched.
#pragma once

#include <string>
#include <string_view>

#include "index/database.h"

namespace cm::index {

// Each gives the number of rows that it removed or compressed.
std::int64_t drop_tool_events(Database& db, Time before);
std::int64_t drop_conversations(Database& db, Time before);
// The log of runs, blocked candidates, unnamed checkpoints, and working notes that have expired.
std::int64_t drop_old_records(Database& db, Time before);
std::int64_t compress_turns(Database& db, Time before);

// The time before which the oldest `share` of the text that could be dropped lies; 0 if there is none.
Time time_of_oldest_share(Database& db, double share);

// Without free pages.
std::int64_t bytes_in_use(Database& db);
// Gives free pages back to the file system and empties the write-ahead log.
void compact(Database& db);

// `cm gc` compresses the long texts of old turns in place. Whatever reads turns.text passes it through thawed().

// A text that is not compressed comes back as it is.
std::string thawed(std::string stored);

}  // namespace cm::index
