#pragma once

#include <optional>
#include <string>

#include "index/projects.h"

namespace cm {

// The open ideas for articles, the best grounded first.
std::vector<Idea> ideas_to_draft(Store& store, const Location& location);

// What can be drafted without a model: headings, the figures and the evidence.
std::string outline_of(Store& store, const Idea& idea);

}  // namespace cm
