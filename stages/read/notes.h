// Folders of Markdown as sources. A note is stored as a source of kind "note" with one turn a section, so that search
// finds it. None of those turns is typed, so nothing in a note can be quoted for a memory.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stages/read/read.h"

namespace cm::read {

// The notes that are new, edited (`grown`) or without an entry (`undreamt`). Works on a store open only for reading.
std::vector<PendingSource> survey_notes(index::Store& store, const std::optional<index::Location>& selection);

// Stores the text of one of them in place of what was stored, and drops its outdated entry.
ReadResult read_note(index::Store& store, const PendingSource& pending);

struct PulledNote {
  index::Source source;
  std::string text;                      // redacted Markdown: the whole body, or one section with those below it
  std::vector<index::Section> sections;  // those in `text`
};
// From the file, so it needs no dream. `name` is an id, LOCALE/SLUG or a slug; nothing if no note has that name.
// `section` is a number such as "3.3", a heading, an anchor or empty. Throws, listing the sections, if none matches.
std::optional<PulledNote> pull_note(index::Store& store, std::string_view name, std::string_view section);

// Takes notes that were deleted, renamed or excluded out of the index. Returns how many there were.
std::int64_t drop_removed_notes(index::Store& store);

}  // namespace cm::read
