// Reads and edits TOML. An edit keeps the comments and the layout of all else. Each function throws, naming `file` and
// the line, for a text that does not parse and for an edit that cannot be made in the way that the text is written.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "base/json.h"

namespace cm {

struct TomlEntry {
  std::string key;  // "section.name", or a name outside any section
  Json value;       // a table is an object
  size_t line = 0;
};

// In order of key.
std::vector<TomlEntry> toml_entries(const Path& file, std::string_view text);

// Sets "section.name" in its place, or removes it if `value` is null.
std::string with_toml_value(const Path& file, const std::string& text, const std::string& key, const Json& value);

// Removes the table [section.name] with those below it and, unless `table` is null, writes it anew at the end.
std::string with_toml_table(const Path& file, const std::string& text, const std::string& key, const Json& table);

}  // namespace cm
