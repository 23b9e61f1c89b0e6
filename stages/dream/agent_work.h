#pragma once

#include <optional>

#include "index/projects.h"

namespace cm {

// Gets ready for one cycle of a dreaming agent, and gives the checkout that it should work on: the selected one,
// which is enrolled, or else an enrolled one with work. Nothing if no source needs an agent.
//
// Sources in which nothing worth reading was typed, and those of projects that are not enrolled, are dreamt by
// the rules here, which costs nothing.
std::optional<Location> prepare_agent_work(Store& store, const std::optional<Location>& selection);

}  // namespace cm
