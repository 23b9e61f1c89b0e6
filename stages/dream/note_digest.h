// From a work to the entries of its translations.
#pragma once

#include <vector>

#include "index/note_catalogue.h"
#include "index/vocabulary.h"

namespace cm::dream {

// Tags and the names in headings become concepts, and the parallel headings of translations their aliases.
void teach_vocabulary(index::Vocabulary& vocabulary, const index::Work& work);

// One for each version, in their order, with the same concepts and as yet without importance.
std::vector<index::Entry> digest_work(const index::Vocabulary& vocabulary, const index::Work& work);

}  // namespace cm::dream
