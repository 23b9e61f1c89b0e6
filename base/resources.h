// The files under data/ and prompts/, and the schema, compiled into the binary and named by their path in the source
// tree. A file of the same path in the user's configuration folder extends a list or replaces a prompt.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cm {

struct Resource {
  std::string_view name;
  std::string_view content;
};

std::span<const Resource> all_resources();

// Those whose name starts with `folder`, in order of name.
std::vector<Resource> resources_in(std::string_view folder);

// Throws if there is none of that name.
std::string_view built_in_resource(std::string_view name);

// The user's file if there is one, otherwise ours.
std::string overridable_resource(std::string_view name);

// Our lines, then the user's: trimmed, without blank lines and lines that start with '#'.
std::vector<std::string> list_resource(std::string_view name);
// The same, for a list with several words on a line.
std::vector<std::string> word_resource(std::string_view name);

std::string_view version();

}  // namespace cm
