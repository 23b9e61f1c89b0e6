#pragma once

#include "index/records.h"
#include "index/vocabulary.h"

namespace cm::gate {

// A short key and a category for a statement that came without them.
struct Label {
  std::string key;
  index::Category category = index::Category::conventions;
};
Label label_statement(const index::Vocabulary& vocabulary, std::string_view statement);

}  // namespace cm::gate
