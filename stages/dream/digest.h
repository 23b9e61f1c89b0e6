#pragma once

#include <span>

#include "index/vocabulary.h"
#include "stages/dream/importance.h"

namespace cm {

// Fills in an entry's slug, locale, thesis, concepts, data points and sections. Its memories must be in place.
// Returns the factors of importance that show in the turns themselves.
ImportanceFactors digest_turns(const Vocabulary& vocabulary, const Source& source, std::span<const Turn> turns,
                               Entry& entry);

}  // namespace cm
