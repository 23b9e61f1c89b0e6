#include "index/embeddings/vectors.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numeric>

#include "base/error.h"

namespace cm::embeddings {
namespace {

constexpr float largest_byte = 127;

Eigen::Map<const Eigen::VectorXf> view_of(const Vector& vector) {
  return {vector.data(), std::ssize(vector)};
}

// Returns the scale.
float widen(std::string_view row, Vector& numbers) {
  float scale = 0;
  std::memcpy(&scale, row.data(), sizeof scale);
  std::copy_n(reinterpret_cast<const std::int8_t*>(row.data() + sizeof scale), numbers.size(), numbers.begin());
  return scale;
}

}  // namespace

Vector mean_direction(std::span<const float> rows, size_t width) {
  Vector result(width);
  const Eigen::Map<const Eigen::MatrixXf> columns(rows.data(), std::ssize(result),
                                                  std::ssize(rows) / std::ssize(result));
  Eigen::Map<Eigen::VectorXf> sum(result.data(), std::ssize(result));
  for (const auto& column : columns.colwise()) sum += column;
  if (!sum.allFinite()) fail("the model gave a vector that is not made of numbers");
  sum.normalize();
  return result;
}

std::string packed(const Vector& vector) {
  const float scale = view_of(vector).cwiseAbs().maxCoeff() / largest_byte;
  std::string row(reinterpret_cast<const char*>(&scale), sizeof scale);
  for (const float number : vector) row += static_cast<char>(scale > 0 ? std::lround(number / scale) : 0);
  return row;
}

Vector unpacked(std::string_view row) {
  Vector numbers(row.size() - sizeof(float));
  const float scale = widen(row, numbers);
  for (float& number : numbers) number *= scale;
  return numbers;
}

void VectorTable::append(std::string_view rows, size_t width) {
  if (rows.empty()) return;
  if (rows_.empty()) width_ = width;
  if (width != width_ || rows.size() % row_bytes() != 0) {
    fail("a vector of {} numbers came among those of {}; `cm models rebuild` makes them anew", width, width_);
  }
  rows_ += rows;
}

std::vector<float> VectorTable::cosines(const Vector& vector) const {
  std::vector<float> result(size());
  if (vector.size() != width_) return result;
  Vector numbers(width_);
  for (size_t index = 0; index < result.size(); ++index) {
    const float scale = widen(row(index), numbers);
    result[index] = scale * view_of(numbers).dot(view_of(vector));
  }
  return result;
}

std::vector<size_t> highest(std::span<const float> scores, size_t count) {
  std::vector<size_t> places(scores.size());
  std::iota(places.begin(), places.end(), 0);
  const auto end = places.begin() + static_cast<std::ptrdiff_t>(std::min(count, places.size()));
  std::partial_sort(places.begin(), end, places.end(), [&](size_t left, size_t right) {
    return scores[left] > scores[right] || (scores[left] == scores[right] && left < right);
  });
  places.erase(end, places.end());
  return places;
}

}  // namespace cm::embeddings
