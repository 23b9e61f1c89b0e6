// A dream in which the reader is an agent: it fetches the request a page at a time, and hands in its answer.
#pragma once

#include <optional>
#include <string>

#include "index/projects.h"
#include "stages/dream/reading/answer.h"

namespace cm::night {

// Has the rules dream what is new, and gives the checkout that an agent should read: the selected one, which is
// enrolled, or else an enrolled one. Nothing if all is read.
std::optional<index::Location> prepare_agent_work(index::Store& store, const std::optional<index::Location>& selection);

struct RequestPage {
  std::string text;       // empty if all is read
  std::int64_t next = 0;  // 0 after the last
};

// Page 1 starts a new request, with what to look for. Throws for a page of a request that is no longer the same.
RequestPage request_page(index::Store& store, const index::Location& location, std::int64_t page,
                         std::optional<std::int64_t> most_sources);

// The answer to the project's last request.
reading::Written take_agents_answer(index::Store& store, const index::Location& location, const Json& answer);
bool has_unread_turns(index::Store& store, index::RowId project);

// What is said of one source. Reads the source first if it is unread, and names it by its whole id in `input`.
reading::Written take_agents_entry(index::Store& store, reading::EntryInput& input);

}  // namespace cm::night
