#pragma once

#include <optional>
#include <string_view>

#include "base/json.h"

namespace cm::model {

// The longest object or array in a model's reply, which may have a code fence, prose or <think>…</think> around it.
// Nothing if the reply ends inside one: the whole parts of a cut-off answer are not the answer.
std::optional<Json> find_json(std::string_view reply);

}  // namespace cm::model
