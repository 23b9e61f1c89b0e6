#include "stages/review/recurrence.h"

#include <array>
#include <cmath>

#include "base/unicode.h"
#include "index/sources.h"
#include "text/prose.h"
#include "text/terms.h"

namespace cm::review {
namespace {

// These bound the time that `cm status` takes.
constexpr std::int64_t most_turns = 3000;
constexpr size_t most_bytes_of_turn = 1200;
constexpr size_t most_echoes = 30;

}  // namespace

Recurrence::Recurrence(index::Database& db, index::RowId project) {
  std::map<std::string, size_t> conversations;
  for (const auto& turn : index::latest_typed_turns(db, project, most_turns)) {
    const size_t conversation = conversations.try_emplace(turn.source, conversations.size()).first->second;
    const std::string start = shorten(turn.text, most_bytes_of_turn);
    for (const auto line : split_lines(start)) {
      for (const auto sentence : text::sentences_of(line)) {
        sentences_.add(text::terms_of(sentence));
        occasions_.push_back({conversation, turn.time / one_day});
      }
    }
  }
}

std::map<std::string, double> Recurrence::features_of(const Strings& terms) const {
  constexpr std::array<std::pair<const char*, double>, 3> bands{
      {{"loosely", 0.25}, {"closely", 0.45}, {"exactly", 0.8}}};
  const std::vector<index::TfIdf::Hit> echoes = sentences_.closest(terms, most_echoes);
  const auto log_count = [](const auto& found) {
    return std::log(static_cast<double>(std::max<size_t>(1, found.size())));
  };
  std::map<std::string, double> features;
  for (const auto& [name, least] : bands) {
    std::set<size_t> conversations;
    std::set<Time> days;
    for (const auto& echo : echoes) {
      if (echo.similarity < least) continue;
      conversations.insert(occasions_[echo.document].conversation);
      days.insert(occasions_[echo.document].day);
    }
    // "Commit and push" comes back every day, and says nothing.
    const char* size = terms.size() < 4 ? "short_" : "";
    features[fmt::format("again:{}{}_conversations", size, name)] = log_count(conversations);
    features[fmt::format("again:{}{}_days", size, name)] = log_count(days);
  }
  return features;
}

}  // namespace cm::review
