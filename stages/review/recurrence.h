// How often a person has come back to what a statement says, in whatever words.
#pragma once

#include <map>

#include "index/database.h"
#include "index/tfidf.h"

namespace cm::review {

class Recurrence {
 public:
  Recurrence(index::Database& db, index::RowId project);

  // By the names that they have in text/worth.h. All are 0 for something that was said once.
  std::map<std::string, double> features_of(const Strings& terms) const;

  // From 0 to 1. Words that the person seldom uses count most.
  double likeness(const Strings& one, const Strings& other) const { return sentences_.cosine(one, other); }

 private:
  struct Occasion {
    size_t conversation = 0;
    Time day = 0;
  };

  index::TfIdf sentences_;
  std::vector<Occasion> occasions_;  // one for each sentence
};

}  // namespace cm::review
