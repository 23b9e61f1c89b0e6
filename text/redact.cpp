#include "text/redact.h"

#include <re2/re2.h>
#include <re2/set.h>

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "base/error.h"
#include "base/resources.h"
#include "base/strings.h"

namespace cm::text {
namespace {

// Bytes, not characters: the automaton is much smaller, and no pattern needs more.
RE2::Options byte_options() {
  RE2::Options options(RE2::Latin1);
  options.set_log_errors(false);
  options.set_max_mem(std::int64_t{32} << 20U);
  return options;
}

re2::StringPiece piece(std::string_view text) {
  return {text.data(), text.size()};
}

class SecretFinder {
 public:
  SecretFinder() {
    for (const auto& pattern : list_resource("data/read/secret_shapes.txt")) add(pattern);
    shapes_ = patterns_.size();
    for (const auto& pattern : list_resource("data/read/secret_places.txt")) add(pattern);
    if (!any_.Compile()) fail("the patterns for secrets are too large");
  }

  void replace_in(std::string& text) const {
    std::vector<int> matching;
    RE2::Set::ErrorInfo error{};
    if (!any_.Match(text, &matching, &error) && error.kind == RE2::Set::kNoError) return;
    for (size_t index = 0; index < patterns_.size(); ++index) {
      const bool matches = std::find(matching.begin(), matching.end(), index) != matching.end();
      if (matches || error.kind != RE2::Set::kNoError) text = replaced(text, index);
    }
  }

 private:
  void add(const std::string& pattern) {
    std::string problem;
    if (any_.Add(pattern, &problem) < 0) fail("the pattern for secrets `{}` is invalid: {}", pattern, problem);
    patterns_.push_back(std::make_unique<RE2>(pattern, byte_options()));
  }

  // The secret is the pattern's first group, or all of it if it has none.
  std::string replaced(std::string_view text, size_t index) const {
    const RE2& pattern = *patterns_[index];
    const int group = std::min(pattern.NumberOfCapturingGroups(), 1);
    std::array<re2::StringPiece, 2> found;
    std::string result;
    size_t copied = 0;
    size_t from = 0;
    while (from < text.size() &&
           pattern.Match(piece(text), from, text.size(), RE2::UNANCHORED, found.data(), group + 1)) {
      from = std::max(from + 1, static_cast<size_t>(found[0].data() - text.data()) + found[0].size());
      const re2::StringPiece secret = found.at(static_cast<size_t>(group));
      if (secret.empty() || (index >= shapes_ && RE2::FullMatch(secret, harmless_))) continue;
      const auto start = static_cast<size_t>(secret.data() - text.data());
      result.append(text.substr(copied, start - copied)).append(redacted_mark);
      copied = start + secret.size();
    }
    return result.append(text.substr(copied));
  }

  RE2::Set any_{byte_options(), RE2::UNANCHORED};
  std::vector<std::unique_ptr<RE2>> patterns_;
  size_t shapes_ = 0;
  RE2 harmless_{"(?:" + join(list_resource("data/read/harmless_values.txt"), ")|(?:") + ")", byte_options()};
};

}  // namespace

std::string without_private(std::string_view text, int& depth) {
  static const RE2 tag(R"((?i)<(/?)private\s*>)", byte_options());
  std::string kept;
  std::array<re2::StringPiece, 2> found;
  while (contains(text, "<") && tag.Match(piece(text), 0, text.size(), RE2::UNANCHORED, found.data(), 2)) {
    const auto start = static_cast<size_t>(found[0].data() - text.data());
    if (depth == 0) kept += text.substr(0, start);
    depth = found[1].empty() ? depth + 1 : std::max(depth - 1, 0);
    text.remove_prefix(start + found[0].size());
  }
  if (depth == 0) kept += text;
  return kept;
}

std::string redact(std::string_view text) {
  if (text.empty()) return {};
  static const SecretFinder finder;
  int depth = 0;
  std::string result = without_private(text, depth);
  finder.replace_in(result);
  return result;
}

bool may_be_sensitive(std::string_view line) {
  return contains(redact(line), redacted_mark);
}

}  // namespace cm::text
