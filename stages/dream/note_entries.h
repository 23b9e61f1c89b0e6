#pragma once

#include <cstdint>
#include <set>

#include "stages/dream/entry_writer.h"

namespace cm::dream {

void write_note_entries(index::Store& store, index::Vocabulary& vocabulary, const std::set<std::string>& just_read);

// After an import of page views.
void refresh_note_usage(index::Store& store);

}  // namespace cm::dream
