// Tells what a person typed from what they pasted and what the client put into their prompt.
#pragma once

#include <string>
#include <string_view>

namespace cm::agents {

struct TypedText {
  std::string typed;
  std::string pasted;
  std::string around;  // the slash command or wrapper around `typed`: never stored, but it may hold a privacy marker
};

TypedText separate_typed(std::string_view prompt);

// Whether a client wrote the whole message, though it has the role `user`.
bool is_client_message(std::string_view message);

// "/review now" and "!ls" are commands; "/etc/hosts is wrong" is not.
bool is_command(std::string_view text);
// For a line of the input box, which may be a command.
TypedText typed_in_line(std::string_view line);
// A few words after a command are its settings, and more are a request.
TypedText typed_after_command(std::string_view command, std::string_view arguments);

// What lies between the first <tag> and its end.
std::string_view element_text(std::string_view text, std::string_view tag);

}  // namespace cm::agents
