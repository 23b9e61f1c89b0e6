#pragma once

#include <string>

#include "index/projects.h"
#include "stages/model/model.h"

namespace cm {

// One call, given the idea and the turns around its evidence. The text ends with its sources, and lists any figure that
// they do not give. Throws ModelFailure.
std::string draft_by_model(Store& store, Model& model, const Idea& idea);

}  // namespace cm
