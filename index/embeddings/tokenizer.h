// Reads a Hugging Face tokenizer.json, and gives the tokens that the `tokenizers` library gives. That library is Rust
// and no system packages it for C++, so the two kinds that sentence models use are written out in pieces.h.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace cm::embeddings {

using TokenIds = std::vector<std::int32_t>;

struct Tokens {
  TokenIds ids;
  size_t second_from = std::numeric_limits<size_t>::max();  // where the second text of a pair starts
};

class Tokenizer {
 public:
  // Throws for a file that is damaged or of another kind.
  explicit Tokenizer(const Path& file);
  ~Tokenizer();

  // With the marks for start and end, and cut to `most` tokens in all.
  Tokens encode(std::string_view text, size_t most) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cm::embeddings
