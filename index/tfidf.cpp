#include "index/tfidf.h"

#include <Eigen/SparseCore>
#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <unordered_map>

namespace cm::index {
namespace {

using Vector = Eigen::SparseVector<float>;
using TermIds = std::unordered_map<std::string, int>;

constexpr int dimensions = std::numeric_limits<int>::max();
constexpr double imagined_documents = 10;
// Lengths depend on every weight, so they are kept until the collection has changed by this share.
constexpr double tolerated_drift = 0.1;

struct Occurrence {
  std::uint32_t document;
  float count;
};

void keep_best(std::vector<TfIdf::Hit>& hits, size_t limit) {
  const auto end = hits.begin() + static_cast<std::ptrdiff_t>(std::min(limit, hits.size()));
  std::partial_sort(hits.begin(), end, hits.end(), [](const auto& left, const auto& right) {
    return left.similarity != right.similarity ? left.similarity > right.similarity : left.document < right.document;
  });
  hits.erase(end, hits.end());
}

}  // namespace

struct TfIdf::State {
  TermIds ids;
  std::vector<std::vector<Occurrence>> postings;
  std::vector<Vector> documents;  // damped term counts
  std::vector<float> lengths;
  size_t changes = 0;  // since the lengths were computed

  double weight_at(size_t frequency) const {
    return std::log(1 +
                    (static_cast<double>(documents.size()) + imagined_documents) / static_cast<double>(frequency + 1));
  }

  float weight_of(Eigen::Index term) const {
    return static_cast<float>(weight_at(term < std::ssize(postings) ? postings[static_cast<size_t>(term)].size() : 0));
  }

  // Terms that no document holds are numbered in `unknown`, after the known ones.
  Vector counts_of(const Strings& terms, TermIds& unknown) const {
    std::map<int, int> counts;
    for (const auto& term : terms) {
      const auto known = ids.find(term);
      const auto next = static_cast<int>(ids.size() + unknown.size());
      ++counts[known != ids.end() ? known->second : unknown.try_emplace(term, next).first->second];
    }
    Vector vector(dimensions);
    vector.reserve(std::ssize(counts));
    for (const auto& [term, count] : counts) vector.insertBack(term) = 1 + std::log(static_cast<float>(count));
    return vector;
  }

  Vector weighted(Vector counts) const {
    auto& entries = counts.data();
    for (Eigen::Index at = 0; at < entries.size(); ++at) entries.value(at) *= weight_of(entries.index(at));
    return counts;
  }

  void refresh_lengths() {
    if (static_cast<double>(changes) > tolerated_drift * static_cast<double>(documents.size())) {
      lengths.clear();
      changes = 0;
    }
    while (lengths.size() < documents.size()) lengths.push_back(weighted(documents[lengths.size()]).norm());
  }

  static double cosine(const Vector& left, const Vector& right) {
    const double product = left.dot(right);
    return product > 0 ? std::min(1.0, product / (left.norm() * right.norm())) : 0;
  }
};

TfIdf::TfIdf() : state_(std::make_unique<State>()) {}
TfIdf::TfIdf(TfIdf&& other) noexcept = default;
TfIdf& TfIdf::operator=(TfIdf&& other) noexcept = default;
TfIdf::~TfIdf() = default;

size_t TfIdf::add(const Strings& terms) {
  State& state = *state_;
  const size_t document = state.documents.size();
  TermIds unknown;
  state.documents.push_back(state.counts_of(terms, unknown));
  state.ids.merge(unknown);
  state.postings.resize(state.ids.size());
  for (Vector::InnerIterator entry(state.documents.back()); entry; ++entry) {
    state.postings[static_cast<size_t>(entry.index())].push_back({static_cast<std::uint32_t>(document), entry.value()});
  }
  ++state.changes;
  return document;
}

size_t TfIdf::frequency(const std::string& term) const {
  const auto found = state_->ids.find(term);
  return found == state_->ids.end() ? 0 : state_->postings[static_cast<size_t>(found->second)].size();
}

double TfIdf::weight(const std::string& term) const {
  return state_->weight_at(frequency(term));
}

std::vector<TfIdf::Hit> TfIdf::closest(const Strings& query, size_t limit) const {
  State& state = *state_;
  state.refresh_lengths();
  TermIds unknown;
  const Vector wanted = state.weighted(state.counts_of(query, unknown));
  std::vector<float> products(state.documents.size());
  std::vector<Hit> hits;
  for (Vector::InnerIterator entry(wanted); entry && entry.index() < std::ssize(state.postings); ++entry) {
    const float factor = entry.value() * state.weight_of(entry.index());
    for (const auto& posting : state.postings[static_cast<size_t>(entry.index())]) {
      if (products[posting.document] == 0) hits.push_back({posting.document});
      products[posting.document] += factor * posting.count;
    }
  }
  // The kept lengths choose a shortlist, whose scores are then exact.
  for (auto& hit : hits) hit.similarity = products[hit.document] / state.lengths[hit.document];
  keep_best(hits, std::min(limit, hits.size()) * 2 + 8);
  for (auto& hit : hits) hit.similarity = State::cosine(wanted, state.weighted(state.documents[hit.document]));
  keep_best(hits, limit);
  return hits;
}

double TfIdf::cosine(const Strings& left, const Strings& right) const {
  TermIds unknown;
  const Vector first = state_->weighted(state_->counts_of(left, unknown));
  return State::cosine(first, state_->weighted(state_->counts_of(right, unknown)));
}

}  // namespace cm::index
