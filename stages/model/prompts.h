#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "base/strings.h"

namespace cm::model {

// prompts/NAME.md, or the user's version of it, with {{memories}} filled in. It always starts with the marker that
// keeps a conversation from being dreamt.
std::string prompt_text(std::string_view name);
Strings prompt_names();

// Parts of a schema that every back end accepts: all properties required, none other allowed, no bounds.
Json object_schema(std::initializer_list<std::pair<std::string_view, Json>> properties);
Json list_schema(const Json& items);
Json plain_schema(std::string_view type);
Json choice_schema(const Strings& choices);

}  // namespace cm::model
