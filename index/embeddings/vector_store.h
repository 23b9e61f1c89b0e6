// vectors.db, beside the store. It holds no text, and all of it can be computed again, so it is not backed up, and a
// command that stores nothing can fill it without waiting for a dream.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "index/embeddings/vectors.h"
#include "index/store.h"

namespace cm::embeddings {

// The vectors of one source's turns.
struct SourceVectors {
  struct Key {
    std::uint32_t ordinal = 0;  // as in search_index.h
    std::uint32_t text = 0;     // a hash, by which a source that has grown finds what it already has
  };
  std::int64_t turns = 0;  // how many the search index had
  std::int64_t words = 0;
  std::vector<Key> keys;
  VectorTable table;
};

class VectorStore {
 public:
  // Drops the vectors of any other model. One that is damaged is begun anew. With `keeps` false, no file changes.
  VectorStore(const Places& places, std::string model, bool keeps);

  // Packed, by the hash of a text.
  std::optional<std::string> text_vector(std::uint64_t text);
  void save_text_vectors(const std::map<std::uint64_t, std::string>& vectors);

  std::optional<SourceVectors> source_vectors(std::string_view source);
  void save_source_vectors(std::string_view source, const SourceVectors& vectors);
  void remove_source(std::string_view source);
  // For each source, its `turns` and `words`.
  std::map<std::string, std::pair<std::int64_t, std::int64_t>> sources();
  std::int64_t turn_count();

 private:
  void open(const Path& file);

  std::string model_;
  bool keeps_;
  std::unique_ptr<index::Database> db_;
};

}  // namespace cm::embeddings
