// Starts an outside agent on one of cm's prompts, with no tools but the cm-* commands that the prompt names.
#pragma once

#include <string>

#include "index/store.h"
#include "stages/model/backend.h"

namespace cm::model {

// How many items a prompt asks for. A dream is one request however many sources it has; small models stop after about
// four of anything else, so the loop lives outside them.
inline std::int64_t usual_limit(std::string_view prompt) {
  return prompt == "dream" ? 2000 : 4;
}

// A prompt, with {{project}} as the flag that selects the checkout and {{limit}} filled in.
std::string agent_prompt(std::string_view name, const Path& checkout, std::int64_t limit);

// The cm-* programs that the prompt of that name calls.
Strings tools_of_prompt(std::string_view name);

// `agent` is one of agents::model_names(), optionally with :MODEL, or else a shell command that gets the prompt on
// standard input. Counts as one call under the daily cap. Throws ModelFailure. The store must not hold the writer's
// lock.
Reply run_agent(index::Store& store, const std::string& agent, std::string_view prompt_name, const Path& checkout,
                std::int64_t limit);

}  // namespace cm::model
