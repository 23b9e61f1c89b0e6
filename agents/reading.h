// One pass over one source, whatever its kind. It touches no store, so it may run on any thread.
#pragma once

#include <cstdint>
#include <vector>

#include "index/records.h"

namespace cm::agents {

struct Batch {
  index::Source source;  // with the cursor, stamp and other facts as of the end of this batch
  std::vector<index::Turn> turns;
  std::int64_t skipped_lines = 0;
  std::int64_t bytes = 0;
  bool is_private = false;  // a privacy marker was typed
  bool is_last = true;
};

class Reading {
 public:
  virtual ~Reading() = default;

  // A bounded amount of what is new. Throws an Error that names the file.
  virtual Batch next() = 0;
};

}  // namespace cm::agents
