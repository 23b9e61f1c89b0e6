#pragma once

#include <vector>

#include "index/vocabulary.h"
#include "stages/dream/importance.h"
#include "stages/notes/catalogue.h"

namespace cm {

// Rates each work against those written before it, without usage. `concepts` are each work's, the main ones first.
std::vector<Importance> rate_works(const Vocabulary& vocabulary, const std::vector<Work>& works,
                                   const std::vector<Strings>& concepts);

}  // namespace cm
