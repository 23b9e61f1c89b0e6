#pragma once

#include <span>

#include "index/importance.h"
#include "index/vocabulary.h"

namespace cm::rules {

// Fills in an entry's slug, locale, thesis, data points and sections. Its memories must be in place.
// Returns the factors of importance that show in the turns themselves.
index::ImportanceFactors digest_turns(const index::Vocabulary& vocabulary, const index::Source& source,
                                      std::span<const index::Turn> turns, index::Entry& entry);

}  // namespace cm::rules
