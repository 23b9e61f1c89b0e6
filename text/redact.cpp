#include "text/redact.h"

#include <re2/re2.h>
#include <re2/set.h>

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <vector>

#include <deque>
#include <mutex>
#include "base/error.h"
#include "base/hash.h"
#include "base/resources.h"
#include "base/strings.h"
#include "text/sensitive.h"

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

std::string_view without_quotes(std::string_view value) {
  const bool is_quoted = value.size() > 2 && value.front() == value.back() && contains("\"'`", value.substr(0, 1));
  return is_quoted ? value.substr(1, value.size() - 2) : value;
}

// `secrets` point into `text`, in order.
std::string with_marks(std::string_view text, const std::vector<std::string_view>& secrets) {
  std::string result;
  size_t copied = 0;
  for (const auto secret : secrets) {
    const auto start = static_cast<size_t>(secret.data() - text.data());
    result.append(text.substr(copied, start - copied)).append(redacted_mark);
    copied = start + secret.size();
  }
  return result.append(text.substr(copied));
}

constexpr std::string_view prose_label = "prose: ";
constexpr std::string_view odd_label = "odd: ";

std::string harmless_values(bool in_prose) {
  Strings patterns = list_resource("data/read/harmless_values.txt");
  if (!in_prose) std::erase_if(patterns, [](const auto& pattern) { return pattern.starts_with(prose_label); });
  return "(?:" + replace_all(join(patterns, ")|(?:"), prose_label, "") + ")";
}

class SecretFinder {
 public:
  SecretFinder() {
    for (const auto& pattern : list_resource("data/read/secret_shapes.txt")) add(pattern, Clue::shape);
    std::vector<std::pair<std::string, std::string>> parts;
    for (std::string line : list_resource("data/read/secret_places.txt")) {
      if (std::string name, part; line.starts_with('<') && RE2::FullMatch(line, R"((<\w+>): (.*))", &name, &part)) {
        parts.emplace_back(name, part);
        continue;
      }
      for (const auto& [name, part] : parts) line = replace_all(line, name, part);
      if (line.starts_with(odd_label)) {
        add(line.substr(odd_label.size()), Clue::odd);
      } else {
        line.starts_with(prose_label) ? add(line.substr(prose_label.size()), Clue::prose) : add(line, Clue::place);
      }
    }
    add(credential_talk(), Clue::talk);
    if (!any_.Compile()) fail("the patterns for secrets are too large");
  }

  // Gives what it has replaced.
  Strings replace_in(std::string& text) const {
    std::vector<int> matching;
    RE2::Set::ErrorInfo error{};
    if (!any_.Match(text, &matching, &error) && error.kind == RE2::Set::kNoError) return {};
    Strings replaced;
    for (size_t index = 0; index < rules_.size(); ++index) {
      const bool matches = std::find(matching.begin(), matching.end(), index) != matching.end();
      if (!matches && error.kind == RE2::Set::kNoError) continue;
      const Rule& rule = rules_[index];
      auto secrets = rule.clue == Clue::talk ? odd_tokens_near_talk(text) : rule.matches_in(text);
      const RE2& harmless = rule.clue == Clue::place ? harmless_ : harmless_in_prose_;
      if (rule.clue != Clue::shape)
        std::erase_if(secrets, [&](std::string_view secret) { return RE2::FullMatch(piece(secret), harmless); });
      if (rule.clue == Clue::odd) std::erase_if(secrets, std::not_fn(looks_like_password));
      if (secrets.empty()) continue;
      replaced.insert(replaced.end(), secrets.begin(), secrets.end());
      text = with_marks(text, secrets);
    }
    return replaced;
  }

 private:
  enum class Clue { shape, place, prose, odd, talk };

  struct Rule {
    std::string source;
    Clue clue = Clue::shape;
    // Most never match, so each is compiled when it first does.
    mutable std::once_flag compiling;
    mutable std::unique_ptr<RE2> pattern;

    // The secret is the pattern's first group, or all of it if it has none.
    std::vector<std::string_view> matches_in(std::string_view text) const {
      std::call_once(compiling, [&] { pattern = std::make_unique<RE2>(source, byte_options()); });
      const int group = std::min(pattern->NumberOfCapturingGroups(), 1);
      std::array<re2::StringPiece, 2> found;
      std::vector<std::string_view> secrets;
      size_t from = 0;
      while (from < text.size() &&
             pattern->Match(piece(text), from, text.size(), RE2::UNANCHORED, found.data(), group + 1)) {
        from = std::max(from + 1, static_cast<size_t>(found[0].data() - text.data()) + found[0].size());
        const re2::StringPiece secret = found.at(static_cast<size_t>(group));
        if (!secret.empty()) secrets.push_back(without_quotes({secret.data(), secret.size()}));
      }
      return secrets;
    }
  };

  void add(const std::string& pattern, Clue clue) {
    std::string problem;
    if (any_.Add(pattern, &problem) < 0) fail("the pattern for secrets `{}` is invalid: {}", pattern, problem);
    Rule& rule = rules_.emplace_back();
    rule.source = pattern;
    rule.clue = clue;
  }

  RE2::Set any_{byte_options(), RE2::UNANCHORED};
  std::deque<Rule> rules_;
  RE2 harmless_{harmless_values(false), byte_options()};
  RE2 harmless_in_prose_{harmless_values(true), byte_options()};
};

const SecretFinder& secret_finder() {
  static const SecretFinder finder;
  return finder;
}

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
  int depth = 0;
  std::string result = without_private(text, depth);
  secret_finder().replace_in(result);
  return result;
}

Strings secrets_in(std::string_view text) {
  std::string copy(text);
  Strings secrets = secret_finder().replace_in(copy);
  static constexpr size_t shortest = 6;
  std::erase_if(secrets, [](const std::string& secret) {
    return secret.size() < shortest || std::ranges::all_of(secret, is_lower);
  });
  return secrets;
}

std::string redaction_version() {
  std::string patterns;
  for (const char* name : {"secret_shapes", "secret_places", "harmless_values", "sensitive"})
    patterns += join(list_resource(fmt::format("data/read/{}.txt", name)), "\n");
  return hash_hex(patterns);
}

}  // namespace cm::text
