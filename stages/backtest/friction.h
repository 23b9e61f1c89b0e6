// The second half of a backtest: where the conversations met the rules.
#pragma once

#include "stages/backtest/backtest.h"
#include "stages/backtest/replay.h"

namespace cm {

// Adds one project's repeats, rules and totals to `result`.
void add_friction(Database& db, const Vocabulary& vocabulary, const Project& project, const Replay& replay,
                  Backtest& result);

}  // namespace cm
