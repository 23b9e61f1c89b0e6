#include "text/statements.h"

#include <cmark.h>
#include <re2/re2.h>

#include <algorithm>
#include <memory>
#include <span>

#include "base/unicode.h"
#include "text/prose.h"

namespace cm::text {
namespace {

constexpr size_t longest_context = 400;

// With the same lines, but no BOM, CR, invalid byte or front matter.
std::string plain_text(std::string_view markdown) {
  const size_t skipped = front_matter_lines(markdown);
  std::string plain;
  size_t count = 0;
  for (const auto line : split_lines(without_bom(markdown))) {
    if (++count > skipped) plain += to_valid_utf8(line);
    plain += '\n';
  }
  std::ranges::replace(plain, '\r', ' ');
  std::ranges::replace(plain, '\0', ' ');
  return plain;
}

bool is_table_rule(std::string_view line) {
  return contains(line, "|") && contains(line, "-") && line.find_first_not_of("|-: \t") == std::string_view::npos;
}

class Walker {
 public:
  explicit Walker(std::string_view markdown) : text_(plain_text(markdown)), lines_(split_lines(text_)) {}

  std::vector<Statement> walk() {
    const std::unique_ptr<cmark_node, void (*)(cmark_node*)> document(
        cmark_parse_document(text_.data(), text_.size(), CMARK_OPT_DEFAULT), cmark_node_free);
    const std::unique_ptr<cmark_iter, void (*)(cmark_iter*)> nodes(cmark_iter_new(document.get()), cmark_iter_free);
    for (auto event = cmark_iter_next(nodes.get()); event != CMARK_EVENT_DONE; event = cmark_iter_next(nodes.get())) {
      if (event != CMARK_EVENT_ENTER) continue;
      cmark_node* node = cmark_iter_get_node(nodes.get());
      const auto type = cmark_node_get_type(node);
      if (type == CMARK_NODE_HEADING) enter_heading(node);
      if (type == CMARK_NODE_PARAGRAPH) add_paragraph(node);
      if (type == CMARK_NODE_CODE_BLOCK) add_code(node);
      if (type == CMARK_NODE_HTML_BLOCK) add_html(node);
    }
    return std::move(statements_);
  }

 private:
  // Without the marks of the lists and quotes around the block.
  std::vector<std::string_view> lines_of(cmark_node* block) const {
    std::vector<std::string_view> lines;
    const int first = cmark_node_get_start_line(block);
    const int last = std::min(cmark_node_get_end_line(block), static_cast<int>(lines_.size()));
    for (int number = first; number <= last; ++number) {
      const std::string_view line = lines_[static_cast<size_t>(number - 1)];
      const size_t start = number == first ? static_cast<size_t>(cmark_node_get_start_column(block) - 1)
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
    const auto lines = lines_of(node);
    const std::int64_t first = cmark_node_get_start_line(node);
    const bool in_item = cmark_node_get_type(cmark_node_parent(node)) == CMARK_NODE_ITEM;
    // Tables are not CommonMark, so they arrive as paragraphs.
    const auto rule = static_cast<size_t>(std::ranges::find_if(lines, is_table_rule) - lines.begin());
    const size_t prose = rule == lines.size() || rule == 0 ? lines.size() : rule - 1;
    add_prose(std::span(lines).first(prose), first, in_item ? StatementKind::bullet : StatementKind::sentence,
              lead_of(node));
    for (size_t row = prose + 2; row < lines.size(); ++row) {
      ++paragraph_;
      const std::int64_t line = first + static_cast<std::int64_t>(row);
      add(StatementKind::table_row, lines[row], line, line, shorten(one_line(lines[prose]), longest_context));
    }
  }

  void add_code(cmark_node* node) {
    const auto code = split_lines(cmark_node_get_literal(node));
    std::int64_t line = cmark_node_get_start_line(node);
    const std::string_view opening = lines_.at(static_cast<size_t>(line - 1));
    if (contains(opening, "```") || contains(opening, "~~~")) ++line;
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

size_t front_matter_lines(std::string_view markdown) {
  if (!without_bom(markdown).starts_with("---")) return 0;
  const auto lines = split_lines(without_bom(markdown));
  if (trim(lines.front()) != "---") return 0;
  static const RE2 key(R"(^[\w-]+:)");
  bool has_key = false;
  for (size_t index = 1; index < lines.size(); ++index) {
    if (trim(lines[index]) == "---") return has_key ? index + 1 : 0;
    has_key = has_key || RE2::PartialMatch(lines[index], key);
  }
  return 0;
}

std::vector<Statement> statements_of(std::string_view markdown) {
  return Walker(markdown).walk();
}

}  // namespace cm::text
