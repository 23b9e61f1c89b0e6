// The commands with which an agent answered a request, time after time.
#pragma once

#include <string>
#include <string_view>

#include "index/routines.h"

namespace cm::mine {

// In their usual order. Each succeeded, and ran in at least half of the conversations that had commands.
// A word that differed between runs, or is a variable's value, is a <placeholder>.
Strings steps_of(index::Database& db, const index::Routine& routine);

// A command without its arguments: "git tag" for "git tag -a v1.2.0".
std::string shape_of(std::string_view command);

// Such as testing, committing and pushing.
bool is_daily_work(std::string_view command);

}  // namespace cm::mine
