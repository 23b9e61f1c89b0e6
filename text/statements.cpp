#include "text/statements.h"

#include <cmark-gfm.h>
#include <re2/re2.h>

#include <algorithm>
#include <span>

#include "base/unicode.h"
#include "text/markdown.h"
#include "text/prose.h"

namespace cm::text {
namespace {

constexpr size_t longest_context = 400;

// cmark-gfm starts a table, and its header, where the paragraph that runs into it starts. Rows have their true lines.
int header_line(cmark_node* table) {
  cmark_node* row = cmark_node_next(cmark_node_first_child(table));
  return row != nullptr ? cmark_node_get_start_line(row) - 2 : cmark_node_get_end_line(table) - 1;
}

// Such a paragraph has no place of its own.
cmark_node* placed(cmark_node* block) {
  return cmark_node_get_start_line(block) > 0 ? block : cmark_node_next(block);
}

class Walker {
 public:
  explicit Walker(std::string_view markdown) : text_(markdown_body(markdown)), lines_(split_lines(text_)) {}

  std::vector<Statement> walk() {
    const MarkdownTree tree = parse_markdown(text_);
    for (cmark_node* node : nodes_of(tree.get())) {
      const auto type = type_name(node);
      if (type == "heading") enter_heading(node);
      if (type == "paragraph") add_paragraph(node);
      if (type == "table") add_table(node);
      if (type == "code_block") add_code(node);
      if (type == "html_block") add_html(node);
    }
    return std::move(statements_);
  }

 private:
  // Without the marks of the lists and quotes around the block.
  std::vector<std::string_view> lines_of(cmark_node* block) const {
    std::vector<std::string_view> lines;
    cmark_node* place = placed(block);
    const int first = cmark_node_get_start_line(place);
    const int last = std::min(place == block ? cmark_node_get_end_line(block) : header_line(place) - 1,
                              static_cast<int>(lines_.size()));
    for (int number = first; number <= last; ++number) {
      const std::string_view line = lines_[static_cast<size_t>(number - 1)];
      const size_t start = number == first ? static_cast<size_t>(cmark_node_get_start_column(place) - 1)
                                           : line.find_first_not_of(" \t>");
      lines.push_back(trim(line.substr(std::min(start, line.size()))));
    }
    return lines;
  }

  void enter_heading(cmark_node* node) {
    const int level = cmark_node_get_heading_level(node);
    while (!levels_.empty() && levels_.back() >= level) {
      levels_.pop_back();
      headings_.pop_back();
    }
    const auto lines = lines_of(node);
    std::string title(lines.empty() ? "" : lines.front());
    static const RE2 marks(R"(^#+\s*|\s+#+$)");
    RE2::GlobalReplace(&title, marks, "");
    levels_.push_back(level);
    headings_.push_back(shorten(title, longest_context));
  }

  std::string lead_of(cmark_node* block) const {
    cmark_node* parent = cmark_node_parent(block);
    const bool opens_item = cmark_node_get_type(parent) == CMARK_NODE_ITEM && cmark_node_previous(block) == nullptr;
    if (!opens_item && cmark_node_get_type(block) != CMARK_NODE_CODE_BLOCK) return {};
    cmark_node* before = cmark_node_previous(opens_item ? cmark_node_parent(parent) : block);
    if (before == nullptr || cmark_node_get_type(before) != CMARK_NODE_PARAGRAPH) return {};
    const auto lines = lines_of(before);
    const auto sentences = sentences_of(lines.empty() ? "" : lines.back());
    return sentences.empty() ? "" : shorten(sentences.back(), longest_context);
  }

  void add(StatementKind kind, std::string_view text, std::int64_t line, std::int64_t last_line, std::string lead) {
    statements_.push_back({kind, one_line(text), line, last_line, paragraph_, headings_, std::move(lead)});
  }

  void add_prose(std::span<const std::string_view> lines, std::int64_t first, StatementKind kind,
                 const std::string& lead) {
    std::string joined;
    std::vector<size_t> starts;
    for (const auto line : lines) {
      starts.push_back(joined.size());
      joined.append(line).push_back(' ');
    }
    const auto line_at = [&](const char* place) {
      return first + (std::ranges::upper_bound(starts, static_cast<size_t>(place - joined.data())) - starts.begin()) -
             1;
    };
    ++paragraph_;
    for (const auto sentence : sentences_of(joined)) {
      add(kind, sentence, line_at(&sentence.front()), line_at(&sentence.back()), lead);
    }
  }

  void add_paragraph(cmark_node* node) {
    const bool in_item = cmark_node_get_type(cmark_node_parent(node)) == CMARK_NODE_ITEM;
    add_prose(lines_of(node), cmark_node_get_start_line(placed(node)),
              in_item ? StatementKind::bullet : StatementKind::sentence, lead_of(node));
  }

  void add_table(cmark_node* node) {
    const auto lines = lines_of(node);
    const std::int64_t first = cmark_node_get_start_line(node);
    const auto header = static_cast<size_t>(header_line(node) - first);
    for (size_t row = header + 2; row < lines.size(); ++row) {
      ++paragraph_;
      const std::int64_t line = first + static_cast<std::int64_t>(row);
      add(StatementKind::table_row, lines[row], line, line, shorten(one_line(lines.at(header)), longest_context));
    }
  }

  void add_code(cmark_node* node) {
    const auto code = split_lines(cmark_node_get_literal(node));
    std::int64_t line = cmark_node_get_start_line(node);
    int length = 0;
    int offset = 0;
    char mark = 0;
    if (cmark_node_get_fenced(node, &length, &offset, &mark) != 0) ++line;
    const std::string lead = lead_of(node);
    std::string comment;
    for (const auto raw : code) {
      const std::string_view text = trim(raw);
      const bool is_comment = text.starts_with("# ") || text.starts_with("// ") || text.starts_with("-- ");
      if (text.empty() || is_comment) comment = shorten(text, longest_context);
      ++paragraph_;
      if (!text.empty()) add(StatementKind::code, text, line, line, is_comment || comment.empty() ? lead : comment);
      ++line;
    }
  }

  // Tags such as <important> wrap plain rules, so the text between them counts.
  void add_html(cmark_node* node) {
    static const RE2 markup(R"(</?[A-Za-z][^<>]*>|^\s*(?:[-*+]|\d+\.)\s)");
    std::string html = cmark_node_get_literal(node);
    for (size_t open = html.find("<!--"); open != std::string::npos; open = html.find("<!--", open)) {
      const size_t close = html.find("-->", open);
      const size_t end = close == std::string::npos ? html.size() : close + 3;
      for (; open < end; ++open) html[open] = html[open] == '\n' ? '\n' : ' ';
    }
    std::int64_t number = cmark_node_get_start_line(node);
    for (const auto raw : split_lines(html)) {
      std::string line(raw);
      RE2::GlobalReplace(&line, markup, " ");
      const std::string_view text = trim(line);
      add_prose({&text, 1}, number++, StatementKind::sentence, {});
    }
  }

  std::string text_;
  std::vector<std::string_view> lines_;
  std::vector<int> levels_;
  Strings headings_;
  size_t paragraph_ = 0;
  std::vector<Statement> statements_;
};

}  // namespace

std::vector<Statement> statements_of(std::string_view markdown) {
  return Walker(markdown).walk();
}

}  // namespace cm::text
