// What one source shows to have been worked out: a cause, a decision, a measured change or a lesson.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "index/records.h"

namespace cm::mine {

struct Insight {
  std::string title;
  std::string text;
  double weight = 0;  // 2 is enough for a topic; less needs company
  std::vector<index::Evidence> evidence;
  bool is_faint = false;  // a passing reason, which counts only if another source gives it too
  bool is_from_conversation = false;
};

std::vector<Insight> insights_in(const index::Source& source, std::span<const index::Turn> turns);

}  // namespace cm::mine
