// What each cue is worth: data/cues/weights.txt.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cm::rules {

struct Weight {
  std::string name;
  double value = 0;
};

// Each list has the heaviest first.
struct Weights {
  std::vector<Weight> forms;
  std::vector<Weight> signals;
  std::vector<Weight> hints;
  std::vector<Weight> contexts;

  double of_context(std::string_view name) const;
};

const Weights& cue_weights();

}  // namespace cm::rules
