// Tells what a person typed from what they pasted and what the client put into their prompt.
#pragma once

#include <string>
#include <string_view>

namespace cm::agents {

struct TypedText {
  std::string typed;
  std::string pasted;
  std::string command;  // the slash command that `typed` was given to, if any
};

TypedText separate_typed(std::string_view prompt);

// Whether a client wrote the whole message, though it has the role `user`.
bool is_client_message(std::string_view message);

// What lies between the first <tag> and its end.
std::string_view element_text(std::string_view text, std::string_view tag);

}  // namespace cm::agents
