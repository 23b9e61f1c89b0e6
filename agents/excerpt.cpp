#include "agents/excerpt.h"

#include <fnmatch.h>
#include <re2/re2.h>

#include <algorithm>
#include <unordered_set>

#include "base/resources.h"
#include "base/strings.h"
#include "base/unicode.h"
#include "text/block.h"
#include "text/redact.h"

namespace cm::agents {
namespace {

constexpr size_t typed_start_bytes = 24'000;
constexpr size_t typed_end_bytes = 8'000;
constexpr size_t reply_bytes = 8'000;
constexpr size_t brief_bytes = 1'000;
constexpr size_t context_bytes = 400;
constexpr size_t command_bytes = 400;
constexpr size_t error_bytes = 300;
constexpr size_t write_bytes = 200;
constexpr size_t telling_write_bytes = 2'000;
// Redaction sees this much past a cut, to recognise a secret that the cut would split.
constexpr size_t margin_bytes = 300;

std::string start_of(std::string_view text, size_t bytes) {
  text = trim(text);
  std::string kept = text::redact(shorten(text, bytes + margin_bytes));
  // Redaction may have shortened the text so much that the margin's ragged end would show.
  if (text.size() > bytes + margin_bytes && kept.size() <= bytes) {
    kept.erase(std::min(kept.find_last_of(" \n"), kept.size()));
  }
  return shorten(trim(kept), bytes);
}

bool name_matches(const Strings& patterns, std::string_view path) {
  const std::string name(path.substr(path.find_last_of("/\\") + 1));
  return std::any_of(patterns.begin(), patterns.end(),
                     [&](const auto& pattern) { return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0; });
}

}  // namespace

std::string typed_excerpt(std::string_view text) {
  std::string whole(trim(text::redact(text)));
  if (whole.size() <= typed_start_bytes + typed_end_bytes) return whole;
  std::string_view end = std::string_view(whole).substr(whole.size() - typed_end_bytes);
  while (!end.empty() && (static_cast<unsigned char>(end.front()) & 0xC0U) == 0x80U) end.remove_prefix(1);
  return shorten(whole, typed_start_bytes).append("\n…").append(end);
}

std::string reply_excerpt(std::string_view text) {
  return start_of(text, reply_bytes);
}

std::string brief_excerpt(std::string_view text) {
  return start_of(text, brief_bytes);
}

std::string context_excerpt(std::string_view text) {
  return start_of(text, context_bytes);
}

std::string command_excerpt(std::string_view command) {
  return start_of(command, command_bytes);
}

std::string error_excerpt(std::string_view output) {
  static const RE2 colour(R"(\x1b\[[0-9;?]*[A-Za-z])");
  static const RE2 telling("(?i)" + join(list_resource("data/read/error_words.txt"), "|"));
  constexpr size_t looked_at = 4'000;
  // Whole lines from both ends: tools put the cause first or last.
  std::string text(output.substr(0, output.find('\n', looked_at)).substr(0, 2 * looked_at));
  if (output.size() > text.size()) {
    const size_t tail = output.find('\n', std::max(text.size(), output.size() - looked_at));
    text += output.substr(std::min(tail, output.size()));
  }
  RE2::GlobalReplace(&text, colour, "");
  int depth = 0;
  text = text::without_private(to_valid_utf8(text), depth);
  std::string gist;
  for (const auto line : split_lines(text)) {
    if (gist.size() >= error_bytes) break;
    if (RE2::PartialMatch(re2::StringPiece(line.data(), line.size()), telling)) gist += one_line(line) + "\n";
  }
  return start_of(gist.empty() ? text : gist, error_bytes);
}

bool is_telling_file(std::string_view path) {
  static const Strings telling = list_resource("data/read/telling_files.txt");
  return name_matches(telling, path);
}

std::string write_excerpt(std::string_view path, std::string_view text, std::string_view old_text) {
  static const Strings unkept = list_resource("data/read/unkept_files.txt");
  if (name_matches(unkept, path) || contains(path, ".claude/rules/") || text::mentions_block(text)) return {};
  const size_t bytes = is_telling_file(path) ? telling_write_bytes : write_bytes;
  if (old_text.empty()) return start_of(text, bytes);

  constexpr size_t compared = 20'000;
  const std::string before = text::redact(shorten(old_text, compared));
  const std::string after = text::redact(shorten(text, compared));
  const auto old_lines = split_lines(before);
  const std::unordered_set<std::string_view> known(old_lines.begin(), old_lines.end());
  std::string added;
  for (const auto line : split_lines(after)) {
    if (added.size() <= bytes && !known.contains(line)) added.append(line).append("\n");
  }
  return shorten(trim(added), bytes);
}

}  // namespace cm::agents
