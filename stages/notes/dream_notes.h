#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "stages/dream/entry_writer.h"

namespace cm {

struct NotesDreamt {
  std::int64_t dreamt = 0;
  std::int64_t removed = 0;
};

// Drops removed notes, writes the entries of up to `limit` pending ones, and brings every note's importance up to
// date. Costs next to nothing when no folder is enrolled.
NotesDreamt dream_notes(Store& store, EntryWriter& writer, const std::optional<Location>& selection,
                        std::int64_t limit = std::numeric_limits<std::int64_t>::max());

// After an import of page views.
void refresh_note_usage(Store& store);

}  // namespace cm
