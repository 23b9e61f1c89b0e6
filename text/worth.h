// The learnt weights in data/cues/worth.txt, which say how likely a statement is to be worth keeping.
#pragma once

#include <string_view>

#include "base/strings.h"

namespace cm::text {

// In log-odds; 0 for a feature that has no weight.
double worth_of(std::string_view feature);

// The cues that have a weight, each as the feature "cue:NAME".
const Strings& weighed_cues();

double chance_from(double log_odds);
double log_odds_of(double chance);

}  // namespace cm::text
