#pragma once

#include <span>

#include "index/records.h"
#include "index/vocabulary.h"

namespace cm::rules {

// The names that a person keeps using in a conversation and the vocabulary lacks, the most used first: their own
// products, services and types. An entry that lists one teaches it to the vocabulary.
Strings own_names_in(const index::Vocabulary& vocabulary, std::span<const index::Turn> turns);

}  // namespace cm::rules
