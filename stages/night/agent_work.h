#pragma once

#include <optional>

#include "index/projects.h"
#include "stages/dream/reading/judged_entry.h"

namespace cm::night {

// Gets ready for one cycle of a dreaming agent, and gives the checkout that it should work on: the selected one,
// which is enrolled, or else an enrolled one with work. Nothing if no source needs an agent.
//
// Sources in which nothing worth reading was typed, and those of projects that are not enrolled, are dreamt by
// the rules here, which costs nothing.
std::optional<index::Location> prepare_agent_work(index::Store& store, const std::optional<index::Location>& selection);

// For `cm dream-write`. Reads the source first if it is unread.
reading::Written take_agents_entry(index::Store& store, reading::EntryInput input);

}  // namespace cm::night
