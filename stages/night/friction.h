// The second half of a backtest: where the conversations met the rules.
#pragma once

#include "stages/night/backtest.h"
#include "stages/night/replay.h"

namespace cm::night {

// Adds one project's repeats, rules and totals to `result`.
void add_friction(index::Database& db, const index::Vocabulary& vocabulary, const index::Project& project,
                  const Replay& replay, Backtest& result);

}  // namespace cm::night
