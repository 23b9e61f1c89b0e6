#include "text/block.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/error.h"
#include "base/unicode.h"
#include "text/decoding.h"
#include "text/markdown.h"
#include "text/text_file.h"

namespace cm::text {
namespace {

struct MarkerLines {
  size_t start = 0;
  size_t end = 0;
};

size_t bullet_width(std::string_view line) {
  static const RE2 bullet(R"(^([-*+]|\d{1,9}[.)])[ \t]+)");
  re2::StringPiece rest(line.data(), line.size());
  return RE2::Consume(&rest, bullet) ? line.size() - rest.size() : 0;
}

bool is_heading(std::string_view line) {
  const size_t level = line.find_first_not_of('#');
  return level > 0 && level <= 6 && line[level] == ' ';
}

std::pair<std::string, std::string> key_and_value(std::string_view text) {
  static const RE2 keyed(R"(\*\*([^*]+)\*\*: (.*))");
  const std::string line = one_line(text.substr(bullet_width(text)));
  std::pair<std::string, std::string> parts;
  return RE2::FullMatch(line, keyed, &parts.first, &parts.second) ? parts : std::pair(std::string(), line);
}

std::optional<MarkerLines> find_markers(const Path& file, std::string_view bytes) {
  require_editable_text(file, bytes);
  const auto lines = split_lines(without_bom(bytes));
  const auto marked = marked_lines(lines);
  if (const auto problems = marker_problems(lines, marked); !problems.empty()) {
    fail("{}:{}: {}; the file was left alone, so mend that line and run again", file.string(), problems.front().line,
         problems.front().message);
  }
  MarkerLines found;
  for (const size_t index : marked) {
    if (trim(lines[index]) == block_start_marker) found.start = index;
    if (trim(lines[index]) == block_end_marker) found.end = index;
  }
  return found.end > 0 ? std::optional(found) : std::nullopt;
}

Block read_items(const TextFile& text, const std::vector<bool>& in_code, const MarkerLines& markers) {
  Block block{.title = ""};
  std::string heading;
  size_t blanks = 0;
  for (size_t index = markers.start + 1; index < markers.end; ++index) {
    const std::string& line = text.line(index);
    if (trim(line).empty() && !in_code[index]) {
      ++blanks;
      continue;
    }
    BlockItem* last = block.items.empty() ? nullptr : &block.items.back();
    if (!in_code[index] && is_heading(line)) {
      const bool is_title = last == nullptr && block.title.empty() && !line.starts_with("###");
      (is_title ? block.title : heading) = trim(line);
      if (!is_title) block.items.push_back({.heading = heading});
    } else if (last != nullptr && last->text.empty()) {
      last->text = line;
    } else {
      const bool is_indented = line.starts_with(' ') || line.starts_with('\t');
      const bool is_bullet = !in_code[index] && bullet_width(line) > 0;
      // A wrapped bullet needs no indent, but a fence, a quotation or a comment ends it.
      const bool is_prose = !in_code[index] && !line.starts_with('>') && !line.starts_with("<!--");
      const bool runs_on = blanks == 0 && !is_bullet;
      if (last != nullptr && (is_indented || (runs_on && (is_prose || bullet_width(last->text) == 0)))) {
        last->text += std::string(blanks + 1, '\n') + line;
      } else {
        block.items.push_back({heading, line});
      }
    }
    blanks = 0;
  }
  return block;
}

}  // namespace

std::string BlockItem::key() const {
  return key_and_value(text).first;
}

std::string BlockItem::value() const {
  return key_and_value(text).second;
}

std::string BlockItem::content() const {
  static const RE2 escape(R"(\\([[:punct:]]))");
  std::string plain = one_line(to_valid_utf8(std::string_view(text).substr(bullet_width(text))));
  if (contains(plain, "\\")) RE2::GlobalReplace(&plain, escape, R"(\1)");
  return plain;
}

bool Block::says_same_as(const Block& other) const {
  return title == other.title && std::ranges::equal(items, other.items, [](const BlockItem& a, const BlockItem& b) {
           return a.heading == b.heading && (a.text == b.text || a.content() == b.content());
         });
}

bool Block::holds(const BlockItem& item) const {
  return std::ranges::find(items, item.content(), &BlockItem::content) != items.end();
}

Strings Block::lines() const {
  Strings result{std::string(block_start_marker)};
  if (!title.empty()) result.push_back(title);
  const BlockItem* previous = nullptr;
  for (const auto& item : items) {
    const bool opens_section = previous == nullptr || previous->heading != item.heading;
    if (opens_section || bullet_width(item.text) == 0 || bullet_width(previous->text) == 0) result.emplace_back();
    if (opens_section && !item.heading.empty()) result.push_back(item.heading);
    for (const auto line : split_lines(item.text)) result.emplace_back(line);
    previous = &item;
  }
  result.emplace_back(block_end_marker);
  return result;
}

std::vector<MarkerProblem> marker_problems(const std::vector<std::string_view>& lines,
                                           const std::vector<size_t>& marked) {
  std::vector<MarkerProblem> problems;
  size_t open = 0;  // the line of a start marker that waits for its end
  bool has_start = false;
  bool in_conflict = false;
  for (const size_t index : marked) {
    const auto report = [&](const char* message) { problems.push_back({index + 1, message}); };
    const std::string_view line = trim(lines[index]);
    if (const ConflictMark mark = conflict_mark(lines[index]); mark != ConflictMark::none) {
      if (!in_conflict || mark == ConflictMark::opens) report("a merge conflict is not resolved");
      in_conflict = mark == ConflictMark::opens;
    } else if (line == block_start_marker) {
      if (has_start) report("the published block has a second start marker");
      has_start = true;
      open = index + 1;
    } else if (line == block_end_marker) {
      if (open == 0)
        report(has_start ? "the published block has a second end marker" : "the published block has no start marker");
      open = 0;
    } else if (line.starts_with(block_start_marker) || line.starts_with(block_end_marker)) {
      report("a marker shares its line with text");
    }
  }
  if (open > 0) problems.push_back({open, fmt::format("the published block has no end marker, {}", block_end_marker)});
  return problems;
}

std::vector<bool> block_lines(std::string_view text) {
  const auto lines = split_lines(without_bom(text));
  std::vector<bool> in_block(lines.size());
  if (!mentions_block(text)) return in_block;
  const auto marked = marked_lines(lines);
  bool inside = false;
  for (size_t index = 0; index < lines.size(); ++index) {
    const std::string_view mark = std::ranges::binary_search(marked, index) ? trim(lines[index]) : "";
    inside = inside || mark == block_start_marker;
    in_block[index] = inside;
    inside = inside && !mark.starts_with(block_end_marker);
  }
  return in_block;
}

bool mentions_block(std::string_view text) {
  return contains(text, block_start_marker);
}

size_t leading_block_size(std::string_view text) {
  if (!text.starts_with(block_start_marker)) return 0;
  const size_t end = text.find(block_end_marker);
  return end == std::string_view::npos ? text.size() : end + block_end_marker.size();
}

std::optional<Block> find_block(const Path& file, std::string_view bytes) {
  const auto markers = find_markers(file, bytes);
  if (!markers) return std::nullopt;
  return read_items(TextFile(bytes), code_lines(bytes), *markers);
}

std::string with_block(const Path& file, std::string_view bytes, const std::optional<Block>& block) {
  const auto markers = find_markers(file, bytes);
  TextFile text(bytes);
  Strings lines = block ? block->lines() : Strings();
  if (markers && block) {
    text.replace(markers->start + 1, markers->end - markers->start - 1, {lines.begin() + 1, lines.end() - 1});
  } else if (markers) {
    const bool is_last = markers->end + 1 == text.size();
    const size_t first =
        markers->start - (is_last && markers->start > 0 && text.line(markers->start - 1).empty() ? 1 : 0);
    text.replace(first, markers->end + 1 - first, {});
  } else if (block) {
    const size_t place = unclosed_fence(bytes).value_or(text.size());
    if (place > 0 && place == text.size()) lines.insert(lines.begin(), "");
    text.replace(place, 0, lines);
  }
  std::string result = text.bytes();
  if (block && !try_find_block(result)) {
    fail("{}: a line of the block opens a code fence and never closes it; the file was left alone", file.string());
  }
  return result;
}

std::optional<Block> try_find_block(const std::optional<std::string>& bytes) {
  try {
    return bytes ? find_block({}, *bytes) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace cm::text
