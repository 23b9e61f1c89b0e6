#pragma once

#include <string>

#include "stages/model/model.h"

namespace cm::mine {

// One call, given the idea and the turns around its evidence. The text ends with its sources, and lists any figure that
// they do not give. Throws ModelFailure.
std::string draft_by_model(index::Store& store, model::Model& model, const index::Idea& idea);

}  // namespace cm::mine
