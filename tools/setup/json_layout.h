// Edits a JSON file that belongs to someone else: what does not change keeps its bytes.
#pragma once

#include <string>
#include <string_view>

#include "base/json.h"

namespace cm::setup {

// `text`, which is JSON and may have comments, changed to hold `wanted`. New members and items go last, in its own
// style, so that taking them out again gives the same bytes. `blanks` spells the containers that end up empty.
std::string rewrite_json(std::string_view text, const Json& wanted, const Json& blanks = {});

// How the empty containers in the first three levels of `text` are spelt, by path: {"/hooks": "{ }"}.
Json blank_containers(std::string_view text);

}  // namespace cm::setup
