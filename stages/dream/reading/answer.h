// Stores what a model, an agent or a script says of a history. Nothing in it is taken on trust.
#pragma once

#include <string>
#include <vector>

#include "stages/dream/entry_writer.h"
#include "stages/dream/reading/entry_input.h"
#include "stages/dream/reading/request.h"

namespace cm::reading {

struct Refusal {
  size_t index = 0;  // in the list of facts or memories
  std::string value;
  std::string reason;
};

struct Written {
  std::vector<gate::Admitted> admitted;  // one for each fact that was kept
  std::vector<Refusal> refused;
};

// One line for the agent: the id, what became of it, and the value.
std::string describe(const gate::Admitted& admitted);

// Gives the answer back, or throws an Error that says why it is none.
Json usable_answer(const Json& reply);

// Marks the request's turns as read, in one transaction under the living Run. Several answers to one request add up.
Written store_answer(index::Store& store, const Ticket& ticket, const Json& answer, const std::string& author);

// The same for what is said of one source, which the rules have dreamt. `read_to` is the last turn that was seen.
Written store_entry(index::Store& store, const index::Source& source, index::RowId read_to, EntryInput input);

}  // namespace cm::reading
