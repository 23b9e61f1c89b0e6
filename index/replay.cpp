#include "index/replay.h"

namespace cm {

void erase_memories(Database& db) {
  db.execute_script("DELETE FROM evidence; DELETE FROM memories; DELETE FROM blocked");
}

}  // namespace cm
