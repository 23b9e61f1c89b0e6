#include "tools/serve/preview.h"

#include <cmark-gfm.h>
#include <fmt/format.h>

#include <map>

#include "text/markdown.h"

namespace cm::serve {
namespace {

// What is nested deeper is flattened, which bounds the recursion of whatever walks the tree.
constexpr size_t deepest = 40;

std::string tag_of(cmark_node* node) {
  static const std::map<std::string_view, std::string> tags{
      {"document", "div"},    {"block_quote", "blockquote"}, {"item", "li"},     {"thematic_break", "hr"},
      {"code_block", "pre"},  {"html_block", "small"},       {"paragraph", "p"}, {"table", "table"},
      {"table_header", "tr"}, {"table_row", "tr"},           {"emph", "em"},     {"strong", "strong"},
      {"code", "code"},       {"strikethrough", "del"},      {"link", "u"}};
  const auto type = text::type_name(node);
  cmark_node* parent = cmark_node_parent(node);
  if (type == "heading") return fmt::format("h{}", cmark_node_get_heading_level(node));
  if (type == "list") return cmark_node_get_list_type(node) == CMARK_ORDERED_LIST ? "ol" : "ul";
  if (type == "table_cell") return text::type_name(parent) == "table_header" ? "th" : "td";
  if (type == "paragraph" && cmark_node_get_list_tight(cmark_node_parent(parent)) != 0) return "span";
  return tags.contains(type) ? tags.at(type) : "span";
}

Json element_of(cmark_node* node, size_t depth) {
  const auto type = text::type_name(node);
  const char* literal = cmark_node_get_literal(node);
  if (type == "text" || type == "html_inline") return std::string(literal);
  if (type == "softbreak" || type == "linebreak" || depth == deepest) return text::inline_text(node);
  Json children = Json::array();
  if (literal != nullptr) children.push(std::string(literal));
  for (cmark_node* child = cmark_node_first_child(node); child != nullptr; child = cmark_node_next(child)) {
    children.push(element_of(child, depth + 1));
  }
  const std::string tag = tag_of(node);
  if (tag == "ol")
    return Json::object({{"tag", tag}, {"start", cmark_node_get_list_start(node)}, {"children", children}});
  return Json::object({{"tag", tag}, {"children", children}});
}

}  // namespace

Json preview_tree(std::string_view markdown) {
  Json tree = Json::array();
  tree.push(element_of(text::parse_markdown(text::markdown_body(markdown)).get(), 0));
  return tree;
}

}  // namespace cm::serve
