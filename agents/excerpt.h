// How much of each kind of text is stored. Each of these redacts before it cuts, so that no half of a secret is left.
#pragma once

#include <string>
#include <string_view>

namespace cm::agents {

// Whole, or the start and the end of a very long one: people type before and after what they paste.
std::string typed_excerpt(std::string_view text);
std::string reply_excerpt(std::string_view text);
std::string brief_excerpt(std::string_view text);
// Of pasted text, a question or a title.
std::string context_excerpt(std::string_view text);
std::string command_excerpt(std::string_view command);
// The lines of a failed command's output that say what went wrong.
std::string error_excerpt(std::string_view output);
// Whether a file of this name holds dependencies, configuration, design tokens or routes.
bool is_telling_file(std::string_view path);
// The first lines that a write adds; nothing for a file that holds secrets or instructions.
std::string write_excerpt(std::string_view path, std::string_view text, std::string_view old_text);

}  // namespace cm::agents
