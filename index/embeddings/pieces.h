// The two ways in which a text is cut into the pieces of a model's vocabulary.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "index/embeddings/tokenizer.h"

namespace cm::embeddings {

// The views point into the parsed tokenizer.json.
struct Pieces {
  std::unordered_map<std::string_view, std::int32_t> ids;
  std::int32_t unknown = 0;
  size_t longest = 0;  // in bytes
};

// BERT's: words and punctuation, each cut greedily into the longest pieces.
struct WordPiece {
  bool cleans = true;
  bool parts_han = true;
  bool strips_accents = true;
  bool lowers = true;
  std::string continuation;
  size_t longest_word = 0;  // in characters

  void cut(std::string_view text, const Pieces& pieces, TokenIds& ids) const;
};

// SentencePiece's: the likeliest way to cut each run between spaces.
struct Unigram {
  std::string character_map;  // SentencePiece's compiled normaliser
  std::vector<double> scores;
  double unknown_score = 0;

  void cut(std::string_view text, const Pieces& pieces, TokenIds& ids) const;
};

// Unicode's White_Space.
bool is_white_space(char32_t letter);

}  // namespace cm::embeddings
