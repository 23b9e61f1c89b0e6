#include "text/markdown.h"

#include <cmark-gfm-extension_api.h>
#include <re2/re2.h>

#include <algorithm>
#include <mutex>

#include "base/strings.h"
#include "base/unicode.h"
#include "text/front_matter.h"

// Its header includes a config.h that some versions do not install.
extern "C" void cmark_gfm_core_extensions_ensure_registered();

namespace cm::text {
namespace {

constexpr size_t code_indent = 4;

MarkdownTree parse_with(std::string_view text, std::initializer_list<const char*> extensions) {
  // While it parses, cmark-gfm keeps the characters of its extensions in a global table.
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  cmark_gfm_core_extensions_ensure_registered();
  const std::unique_ptr<cmark_parser, void (*)(cmark_parser*)> parser(
      cmark_parser_new(CMARK_OPT_STRIKETHROUGH_DOUBLE_TILDE), cmark_parser_free);
  for (const char* name : extensions)
    cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension(name));
  cmark_parser_feed(parser.get(), text.data(), text.size());
  return {cmark_parser_finish(parser.get()), cmark_node_free};
}

// Which lines are code depends only on how each starts, unless it may hold a fence or HTML. Cutting the others after
// their first letter spares the Markdown parser the inline markup, which is most of its work.
std::string block_outline(const std::vector<std::string_view>& lines) {
  std::string outline;
  for (const auto line : lines) {
    const size_t letter = line.find_first_not_of(" \t-+*_#=.)0123456789");
    const bool matters_whole = letter == std::string_view::npos || line.find('>') != std::string_view::npos ||
                               contains(std::string_view("<[~\r"), line.substr(letter, 1)) ||
                               line.substr(letter).starts_with("```");
    outline.append(matters_whole ? line : line.substr(0, letter)).append(matters_whole ? "\n" : "x\n");
  }
  return outline;
}

// Only a fence makes code of a line that starts at the margin, and only while it is open. So where the fences stand at
// the margin too, and no HTML block may hide one, following them is enough. Otherwise this gives nothing.
std::optional<std::vector<bool>> plainly_fenced(const std::vector<std::string_view>& lines) {
  std::vector<bool> in_code;
  Fences fences;
  for (const auto line : lines) {
    const bool is_comment = line.starts_with("<!--") && contains(line, "-->");
    if (!fences.is_open() && !is_comment && trim(line).starts_with('<')) return std::nullopt;
    if (!fence_of(line).empty() && indent_of(line) > 0) return std::nullopt;
    in_code.push_back(fences.take(line));
  }
  return in_code;
}

}  // namespace

MarkdownTree parse_markdown(std::string_view text) {
  return parse_with(text, {"table", "strikethrough"});
}

std::vector<cmark_node*> nodes_of(cmark_node* top) {
  const std::unique_ptr<cmark_iter, void (*)(cmark_iter*)> walk(cmark_iter_new(top), cmark_iter_free);
  std::vector<cmark_node*> nodes;
  for (cmark_event_type event; (event = cmark_iter_next(walk.get())) != CMARK_EVENT_DONE;) {
    if (event == CMARK_EVENT_ENTER) nodes.push_back(cmark_iter_get_node(walk.get()));
  }
  return nodes;
}

std::string_view type_name(cmark_node* node) {
  return cmark_node_get_type_string(node);
}

std::string inline_text(cmark_node* top) {
  std::string text;
  for (cmark_node* node : nodes_of(top)) {
    const auto type = type_name(node);
    if (type == "text" || type == "code") text += cmark_node_get_literal(node);
    if (type == "softbreak" || type == "linebreak") text += '\n';
    if (type == "table_cell" && cmark_node_previous(node) != nullptr) text += " | ";
  }
  return text;
}

std::string markdown_body(std::string_view markdown) {
  const size_t skipped = parse_front_matter(markdown).lines;
  std::string body;
  size_t count = 0;
  for (const auto line : split_lines(without_bom(markdown))) {
    if (++count > skipped) body += to_valid_utf8(line);
    body += '\n';
  }
  std::ranges::replace(body, '\r', ' ');
  std::ranges::replace(body, '\0', ' ');
  return body;
}

std::vector<bool> code_lines(std::string_view text) {
  // cmark also ends a line at a lone CR, which would put its numbers out of step with ours.
  std::string plain = replace_all(without_bom(text), "\r\n", "\n");
  std::ranges::replace(plain, '\r', ' ');
  const MarkdownTree tree = parse_with(plain, {});
  std::vector<bool> in_code(split_lines(text).size());
  for (cmark_node* node : nodes_of(tree.get())) {
    if (cmark_node_get_type(node) != CMARK_NODE_CODE_BLOCK) continue;
    // A fence left open in a list item is reported as ending on the line that ends the item.
    const int last = std::min(cmark_node_get_end_line(node), cmark_node_get_end_line(cmark_node_parent(node)));
    for (int line = cmark_node_get_start_line(node); line <= last && line <= std::ssize(in_code); ++line) {
      in_code[static_cast<size_t>(line - 1)] = true;
    }
  }
  return in_code;
}

std::optional<size_t> unclosed_fence(std::string_view text) {
  const std::vector<bool> in_code = code_lines(std::string(text) + "\n\nprobe");
  if (!in_code.back()) return std::nullopt;
  return static_cast<size_t>(in_code.rend() - std::find(in_code.rbegin(), in_code.rend(), false));
}

std::string_view fence_of(std::string_view line) {
  const std::string_view text = trim(line);
  if (!text.starts_with("```") && !text.starts_with("~~~")) return {};
  const std::string_view fence = text.substr(0, text.find_first_not_of(text.front()));
  return fence.front() == '`' && contains(text.substr(fence.size()), "`") ? std::string_view() : fence;
}

size_t indent_of(std::string_view line) {
  const std::string_view margin = line.substr(0, line.find_first_not_of(" \t"));
  return margin.size() + (code_indent - 1) * static_cast<size_t>(std::ranges::count(margin, '\t'));
}

bool Fences::take(std::string_view line) {
  const std::string_view found = fence_of(line);
  if (!is_open()) {
    fence_ = found;
    indent_ = indent_of(line);
    return is_open();
  }
  if (found.starts_with(fence_) && found == trim(line) && indent_of(line) < indent_ + code_indent) fence_.clear();
  return true;
}

ConflictMark conflict_mark(std::string_view line) {
  if (line.starts_with("<<<<<<< ")) return ConflictMark::opens;
  if (line.starts_with(">>>>>>> ")) return ConflictMark::closes;
  return line == "=======" || line.starts_with("||||||| ") ? ConflictMark::divides : ConflictMark::none;
}

std::vector<size_t> marked_lines(const std::vector<std::string_view>& lines) {
  std::vector<size_t> marked;
  for (size_t index = 0; index < lines.size(); ++index) {
    const ConflictMark mark = conflict_mark(lines[index]);
    if (trim(lines[index]).starts_with("<!--") || mark == ConflictMark::opens || mark == ConflictMark::closes)
      marked.push_back(index);
  }
  if (marked.empty()) return marked;
  auto in_code = plainly_fenced(lines);
  if (!in_code) in_code = code_lines(block_outline(lines));
  std::erase_if(marked, [&](size_t index) { return (*in_code)[index]; });
  return marked;
}

std::vector<Import> imports_of(std::string_view markdown) {
  if (!contains(markdown, "@")) return {};
  static const RE2 hidden("``.*?``|`[^`]*`|<!--.*?-->");
  // A class of all letters would take a hook a millisecond to compile, so the first character is checked below.
  static const RE2 mention(R"((?:^|[\s*])@((?:\\ |[^\s\\*#、。，）])+))");
  const auto lines = split_lines(without_bom(markdown));
  const auto in_code = code_lines(markdown);
  std::vector<Import> imports;
  bool in_comment = false;
  for (size_t index = parse_front_matter(markdown).lines; index < lines.size(); ++index) {
    if (!in_comment && (in_code[index] || lines[index].find_first_of("@<") == std::string_view::npos)) continue;
    std::string line = (in_comment ? "<!--" : "") + to_valid_utf8(lines[index]);
    RE2::GlobalReplace(&line, hidden, "`");
    in_comment = trim(line).starts_with("<!--");
    if (in_comment) continue;
    re2::StringPiece rest(line);
    for (std::string target; RE2::FindAndConsume(&rest, mention, &target);) {
      std::string_view start = target;
      if (!contains("._~/-", start.substr(0, 1)) && !is_word_character(take_code_point(start))) continue;
      target.erase(target.find_last_not_of(".,;:!?)") + 1);
      if (!target.empty()) imports.push_back({replace_all(target, "\\ ", " "), static_cast<std::int64_t>(index + 1)});
    }
  }
  return imports;
}

}  // namespace cm::text
