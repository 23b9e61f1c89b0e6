// The one request by which a model, or the agent that is already running, reads a project's history.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "index/store.h"
#include "stages/dream/reading/backlog.h"

namespace cm::reading {

// What the numbers in a request stand for. It holds no text, so it can be kept until an agent answers.
struct Ticket {
  index::RowId project = 0;
  std::vector<index::RowId> turns;              // turn 1 first
  Strings conversations;                        // the ids of their sources, likewise
  std::map<std::string, index::RowId> reaches;  // how far each source is read once it is answered
};

Json to_json(const Ticket& ticket);
Ticket ticket_from_json(const Json& json);

struct Request {
  Ticket ticket;
  std::string material;
};

// `most_tokens` is the size of a batch, by which all that goes with it is bounded too.
Request request_for(index::Store& store, const Batch& batch, std::int64_t most_tokens);
// The conversations alone, numbered from where the ticket ends.
std::string render_conversations(const Batch& batch, Ticket& ticket);

Json answer_schema();

}  // namespace cm::reading
