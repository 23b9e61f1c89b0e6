// What one source shows to have been worked out: a cause, a decision, a measured change or a lesson.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "index/records.h"

namespace cm {

struct Finding {
  std::string title;
  std::string text;
  double weight = 0;  // 2 is enough for a topic; less needs company
  std::vector<Evidence> evidence;
};

std::vector<Finding> findings_in(const Source& source, std::span<const Turn> turns);

}  // namespace cm
