// Markdown as cmark-gfm reads it: the tree, which lines are code, and the marks that stand outside code.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct cmark_node;

namespace cm::text {

using MarkdownTree = std::unique_ptr<cmark_node, void (*)(cmark_node*)>;

// With GitHub's tables and strikethrough.
MarkdownTree parse_markdown(std::string_view text);
// The node and all below it, in the order of the text.
std::vector<cmark_node*> nodes_of(cmark_node* top);
// Such as "paragraph" or "table_row". The kinds that GitHub adds have no constant.
std::string_view type_name(cmark_node* node);
// The words, without markup. A bar stands between the cells of a row.
std::string inline_text(cmark_node* top);

// With the same lines, but no BOM, CR, invalid byte or front matter.
std::string markdown_body(std::string_view markdown);

// For each line of split_lines(text), whether CommonMark puts it in a code block, the fences included.
std::vector<bool> code_lines(std::string_view text);
// The line, from 0, of a fence that is never closed and would swallow what is added below it.
std::optional<size_t> unclosed_fence(std::string_view text);

// The run of backticks or tildes with which the line would open a code block; empty if it would not.
std::string_view fence_of(std::string_view line);
// In columns, a tab being four.
size_t indent_of(std::string_view line);

// Follows fences alone, for what is no whole document: in a prompt, an indent makes no code and a tag hides no fence.
class Fences {
 public:
  // Takes each line in turn, and tells whether it is a fence or lies between two.
  bool take(std::string_view line);
  bool is_open() const { return !fence_.empty(); }

 private:
  std::string fence_;
  size_t indent_ = 0;
};

enum class ConflictMark { none, opens, divides, closes };

// As git writes them. One that divides is a mark only in a conflict: elsewhere it underlines a heading.
ConflictMark conflict_mark(std::string_view line);

// The indexes of the lines outside code that start with a comment, or that open or close a conflict.
std::vector<size_t> marked_lines(const std::vector<std::string_view>& lines);

struct Import {
  std::string target;  // as written, without the "@"
  std::int64_t line = 0;
};

// Each `@path` outside code and comments. It may name no file, as with "@someone".
std::vector<Import> imports_of(std::string_view markdown);

}  // namespace cm::text
