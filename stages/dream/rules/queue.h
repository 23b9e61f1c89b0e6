// Has the rules dream sources on other threads, and stores what they find in order.
#pragma once

#include <memory>

#include "stages/dream/entry_writer.h"

namespace cm::rules {

class RulesQueue {
 public:
  RulesQueue(index::Store& store, dream::EntryWriter& writer);
  ~RulesQueue();

  // For a source that has been read. Its entry is stored a few calls later.
  void add(const index::Source& source);
  // Stores the rest.
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cm::rules
