// What the back ends that speak HTTP share.
#pragma once

#include "stages/model/backend.h"

namespace cm::model {

// Posts to `path` under the connection's address, which may already end in the path's first part ("/v1"), and gives
// the JSON of a successful response. Anything else is thrown as the ModelFailure that says what to do about it.
Json post_to_server(const Connection& connection, std::string_view path, Strings headers, const Json& body);

// The system and user messages of a chat request.
Json chat_messages(const Prompt& prompt);

}  // namespace cm::model
