#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/strings.h"

namespace cm::index {

// TF-IDF cosine over documents that are lists of terms, with an inverted index. For one thread.
class TfIdf {
 public:
  struct Hit {
    size_t document = 0;
    double similarity = 0;
  };

  TfIdf();
  TfIdf(TfIdf&& other) noexcept;
  TfIdf& operator=(TfIdf&& other) noexcept;
  ~TfIdf();

  // Documents are numbered from 0 in the order added.
  size_t add(const Strings& terms);

  // How many documents hold a term.
  size_t frequency(const std::string& term) const;
  // Inverse document frequency, smoothed so that it is nearly level while there are few documents.
  double weight(const std::string& term) const;

  // Best first, of those that share a term with the query.
  std::vector<Hit> closest(const Strings& query, size_t limit) const;
  // Of any two lists of terms, with this collection's weights.
  double cosine(const Strings& left, const Strings& right) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cm::index
