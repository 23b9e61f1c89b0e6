// The marked block: where it lies in a file, what it says, and how another takes its place.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "base/strings.h"

namespace cm::text {

inline constexpr std::string_view block_start_marker = "<!-- claude-memory:start -->";
inline constexpr std::string_view block_end_marker = "<!-- claude-memory:end -->";
inline constexpr std::string_view usual_block_title = "## Project Context (auto-managed)";

// A bullet with whatever hangs under it, a paragraph or a fence. One with no text holds the place of a bare heading.
struct BlockItem {
  std::string heading;  // the whole line, or empty above the first
  std::string text;     // lines joined by LF
  std::string id;       // of its memory; empty if the store does not know it

  // From "- **key**: value", or all of the text on one line.
  std::string key() const;
  std::string value() const;
  // Equal for items that differ only as a Markdown formatter would make them.
  std::string content() const;
};

struct Block {
  std::string title{usual_block_title};
  std::vector<BlockItem> items;

  bool says_same_as(const Block& other) const;
  // By content, under any heading.
  bool holds(const BlockItem& item) const;
  // With the markers.
  Strings lines() const;
};

struct MarkerProblem {
  size_t line = 0;  // counted from 1
  std::string message;
};

// The block's markers that do not pair up, and merge conflicts. `marked` is marked_lines(lines).
std::vector<MarkerProblem> marker_problems(const std::vector<std::string_view>& lines,
                                           const std::vector<size_t>& marked);
// For each line, whether it is a marker or lies between two. It reads a damaged file too: a block
// with no end runs to the last line.
std::vector<bool> block_lines(std::string_view text);
// Wherever the start marker stands, in code too.
bool mentions_block(std::string_view text);
// The bytes of the block that `text` starts with, or 0. In a prompt, markers need not have lines of their own.
size_t leading_block_size(std::string_view text);

// These throw, naming `file` and the line, for unbalanced or doubled markers, merge-conflict marks or UTF-16.
std::optional<Block> find_block(const Path& file, std::string_view bytes);
// A new block goes at the end. With no block, the old one is taken out, and the blank line that came with it.
std::string with_block(const Path& file, std::string_view bytes, const std::optional<Block>& block);

// Nothing also where the file is missing or find_block would throw.
std::optional<Block> try_find_block(const std::optional<std::string>& bytes);

}  // namespace cm::text
