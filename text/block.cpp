#include "text/block.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/error.h"
#include "base/unicode.h"
#include "text/code_lines.h"
#include "text/markers.h"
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

std::optional<MarkerLines> find_markers(const Path& file, const TextFile& text, const std::vector<bool>& in_code) {
  std::optional<size_t> start;
  std::optional<size_t> end;
  for (size_t index = 0; index < text.size(); ++index) {
    const auto refuse = [&](std::string_view what) {
      fail("{}:{}: {}; the file was left alone, so mend that line and run again", file.string(), index + 1, what);
    };
    const std::string& line = text.line(index);
    if (in_code[index]) continue;
    if (line.starts_with("<<<<<<< ") || line.starts_with(">>>>>>> ")) refuse("a merge-conflict mark");
    if (trim(line) == block_start_marker) {
      if (start) refuse("a second start marker");
      start = index;
    } else if (trim(line) == block_end_marker) {
      if (!start || end) refuse(end ? "a second end marker" : "an end marker with no start marker before it");
      end = index;
    } else if (trim(line).starts_with(block_start_marker) || trim(line).starts_with(block_end_marker)) {
      refuse("a marker that shares its line with text");
    }
  }
  if (start && !end) {
    fail("{}:{}: a start marker with no end marker; the file was left alone, so add {} or remove that line",
         file.string(), *start + 1, block_end_marker);
  }
  if (!start) return std::nullopt;
  return MarkerLines{*start, *end};
}

// The number of lines, or where a fence opens that is never closed and would swallow what is added after it.
size_t end_of_prose(std::string_view bytes) {
  const std::vector<bool> in_code = code_lines(std::string(bytes) + "\n\nprobe");
  if (!in_code.back()) return split_lines(bytes).size();
  return static_cast<size_t>(in_code.rend() - std::find(in_code.rbegin(), in_code.rend(), false));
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
      if (last != nullptr && (is_indented || (blanks == 0 && !is_bullet && bullet_width(last->text) == 0))) {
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

std::optional<Block> find_block(const Path& file, std::string_view bytes) {
  require_editable_text(file, bytes);
  const TextFile text(bytes);
  const std::vector<bool> in_code = code_lines(bytes);
  const auto markers = find_markers(file, text, in_code);
  if (!markers) return std::nullopt;
  return read_items(text, in_code, *markers);
}

std::string with_block(const Path& file, std::string_view bytes, const std::optional<Block>& block) {
  require_editable_text(file, bytes);
  TextFile text(bytes);
  const auto markers = find_markers(file, text, code_lines(bytes));
  Strings lines = block ? block->lines() : Strings();
  if (markers && block) {
    text.replace(markers->start + 1, markers->end - markers->start - 1, {lines.begin() + 1, lines.end() - 1});
  } else if (markers) {
    const bool is_last = markers->end + 1 == text.size();
    const size_t first =
        markers->start - (is_last && markers->start > 0 && text.line(markers->start - 1).empty() ? 1 : 0);
    text.replace(first, markers->end + 1 - first, {});
  } else if (block) {
    const size_t place = end_of_prose(bytes);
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
