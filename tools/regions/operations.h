// The editor's operations as JSON, which both the command line and the page send. Each but "match" is a verb of
// `cm region`.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/places.h"
#include "index/store.h"
#include "tools/regions/document.h"
#include "tools/regions/references.h"

namespace cm::regions {

// The first of the lead agent's files that the project has, since a new one could hide it.
Path main_instruction_file(const Path& checkout);

// Throws, naming the file and line, if the document's markers do not pair up.
void require_sound_markers(const Document& document, const Path& file);

// The text after one operation, such as {"action": "rename", "region": "old", "name": "new"}.
std::string apply_operation(std::string_view text, const Json& operation, const FileSite& site);

// Writes a file that still holds `before`, and logs it under the living Run so that it can be undone.
// Returns false, having changed nothing, if someone else wrote first.
bool save_edit(index::Store& store, const Path& file, const std::optional<std::string>& before,
               const std::string& after);

// Markdown by name: the files in data/templates/, and over them those of the same folder in the user's configuration.
std::map<std::string, std::string> region_templates(const Places& places);

}  // namespace cm::regions
