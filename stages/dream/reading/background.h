#pragma once

#include <span>
#include <string>

#include "stages/dream/entry_writer.h"
#include "stages/dream/reading/exchanges.h"

namespace cm::reading {

// What a model needs beside these exchanges: the instruction file's language, the closest instructions and memories,
// and the concepts' spellings. The rules' guesses are left out, so that it judges for itself.
std::string render_background(index::Store& store, dream::EntryWriter& writer, index::RowId project,
                              std::span<const Exchange> exchanges, std::int64_t most_tokens);

}  // namespace cm::reading
