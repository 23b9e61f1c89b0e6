// Vectors of length 1, and a compact table of them that is searched in full.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cm::embeddings {

using Vector = std::vector<float>;

// The mean of rows of `width` numbers, scaled to length 1. Zeros stay zeros.
Vector mean_direction(std::span<const float> rows, size_t width);

// A 32-bit scale, then one signed byte for each number: a quarter of the size, and a cosine moves by about 0.001.
std::string packed(const Vector& vector);
Vector unpacked(std::string_view row);

class VectorTable {
 public:
  // One or more packed vectors of `width` numbers. Throws if the width is not that of the others.
  void append(std::string_view rows, size_t width);
  void append_one(std::string_view row) { append(row, row.size() - sizeof(float)); }
  void append(const VectorTable& other) { append(other.rows_, other.width_); }

  size_t size() const { return rows_.size() / row_bytes(); }
  size_t width() const { return width_; }
  const std::string& bytes() const { return rows_; }
  std::string_view row(size_t index) const { return std::string_view(rows_).substr(index * row_bytes(), row_bytes()); }

  // With each row, in order. All are 0 for a vector of another width.
  std::vector<float> cosines(const Vector& vector) const;

 private:
  size_t row_bytes() const { return sizeof(float) + width_; }

  size_t width_ = 0;
  std::string rows_;
};

// The places of the `count` highest scores, highest first.
std::vector<size_t> highest(std::span<const float> scores, size_t count);

}  // namespace cm::embeddings
