// How the rest of cm uses embeddings. Nothing here throws for a model that is missing, damaged or down: it warns once
// and answers with nothing from then on, and the caller goes by words alone.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "index/embeddings/encoder.h"
#include "index/embeddings/vector_store.h"

namespace cm::embeddings {

// For one thread.
class Meaning {
 public:
  // Null if embeddings are off or broken. The model is loaded when a text first needs it, and once for all who ask.
  static std::shared_ptr<Meaning> open(const index::Store& store);
  // For a project's own text: also null if that would leave this machine and the project is not enrolled.
  static std::shared_ptr<Meaning> open(index::Store& store, index::RowId project);

  // A row for each text. They are kept, so that each is computed once.
  std::optional<VectorTable> table_of(const Strings& texts);
  // Not kept.
  std::optional<Vector> vector_of(const std::string& text, Role role = Role::text);

  // Models spread their cosines differently. On this scale two unrelated rules are 0, and two wordings of one are 1.
  double closeness(double cosine) const { return (cosine - unrelated_) / (reworded_ - unrelated_); }
  bool is_multilingual() const { return is_multilingual_; }
  // To an English model, all text in another script looks alike.
  bool understands(std::string_view text) const;

  // For work on the two parts themselves. Returns false if it, or anything before it, failed.
  bool attempt(const std::function<void(Encoder&, VectorStore&)>& work);

 private:
  Meaning(std::shared_ptr<Encoder> encoder, const index::Store& store);
  void calibrate();

  std::shared_ptr<Encoder> encoder_;
  VectorStore vectors_;
  double unrelated_ = 0;
  double reworded_ = 1;
  bool is_multilingual_ = false;
};

}  // namespace cm::embeddings
