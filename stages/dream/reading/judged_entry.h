// Stores an entry that a model, an agent or a script made of a source. Nothing in it is taken on trust.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "stages/dream/entry_writer.h"
#include "stages/dream/reading/entry_input.h"

namespace cm::reading {

struct Refusal {
  size_t index = 0;  // in the entry's memories
  std::string value;
  std::string reason;
};

// Grounds each memory in the turns, and takes out of the entry those that cannot be.
std::vector<Refusal> ground_entry(index::Store& store, const index::Vocabulary& vocabulary, const index::Source& source,
                                  std::span<const index::Turn> turns, index::Entry& entry);

// Writes a grounded entry. What it leaves out comes from `base`, and its memories add to those of earlier such entries.
std::vector<gate::Admitted> write_judged_entry(index::Store& store, dream::EntryWriter& writer,
                                               const index::Source& source, EntryInput input, const index::Entry& base);

struct Written {
  index::Source source;
  std::vector<gate::Admitted> admitted;
  std::vector<Refusal> refused;
};

// `looked_at` is the last turn that was stored when the agent read the source. Leaves the source no longer pending.
Written write_agents_entry(index::Store& store, index::Source read, std::optional<index::RowId> looked_at,
                           EntryInput input);

}  // namespace cm::reading
