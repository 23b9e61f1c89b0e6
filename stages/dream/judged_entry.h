// Stores an entry that a model, an agent or a script made of a source. Nothing in it is taken on trust.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "stages/dream/entry_input.h"
#include "stages/dream/entry_writer.h"

namespace cm {

struct Refusal {
  size_t index = 0;  // in the entry's memories
  std::string value;
  std::string reason;
};

// Grounds each memory in the turns, and takes out of the entry those that cannot be.
std::vector<Refusal> ground_entry(Store& store, const Vocabulary& vocabulary, const Source& source,
                                  std::span<const Turn> turns, Entry& entry);

// Writes a grounded entry. What it leaves out comes from `base`, and its memories add to those of earlier such entries.
std::vector<Admitted> write_judged_entry(Store& store, EntryWriter& writer, const Source& source, EntryInput input,
                                         const Entry& base);

struct Written {
  Source source;
  std::vector<Admitted> admitted;
  std::vector<Refusal> refused;
};

// For `cm dream-write`. Reads the source first if it is unread, and leaves it no longer pending.
Written write_agents_entry(Store& store, EntryInput input);

}  // namespace cm
