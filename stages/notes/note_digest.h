// From a work to the entries of its translations.
#pragma once

#include <vector>

#include "index/vocabulary.h"
#include "stages/notes/catalogue.h"

namespace cm {

// Tags and the names in headings become concepts, and the parallel headings of translations their aliases.
void teach_vocabulary(Vocabulary& vocabulary, const Work& work);

// One for each version, in their order, with the same concepts and as yet without importance.
std::vector<Entry> digest_work(const Vocabulary& vocabulary, const Work& work);

// The description in the front matter, or else the opening sentences.
std::string thesis_of(const Article& article);

}  // namespace cm
