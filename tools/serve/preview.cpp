#include "tools/serve/preview.h"

#include <md4c.h>

#include <map>

#include "base/error.h"
#include "base/strings.h"
#include "text/statements.h"

namespace cm::serve {
namespace {

// What is nested deeper is flattened, which bounds the recursion of whatever walks the tree.
constexpr size_t deepest = 40;

class TreeBuilder {
 public:
  int enter(std::string tag) {
    if (open_.size() < deepest) {
      open_.emplace_back(std::move(tag), Json::array());
    } else {
      ++flattened_;
    }
    return 0;
  }

  int leave() {
    if (flattened_ > 0) {
      --flattened_;
      return 0;
    }
    const Json node = Json::object({{"tag", open_.back().first}, {"children", open_.back().second}});
    open_.pop_back();
    return add(node);
  }

  int add(const Json& child) {
    open_.back().second.push(child);
    return 0;
  }

  Json result() const { return open_.front().second; }

 private:
  std::vector<std::pair<std::string, Json>> open_{{"", Json::array()}};
  size_t flattened_ = 0;
};

TreeBuilder& builder(void* pointer) {
  return *static_cast<TreeBuilder*>(pointer);
}

int enter_block(MD_BLOCKTYPE type, void* detail, void* tree) {
  static const std::map<MD_BLOCKTYPE, std::string> tags{{MD_BLOCK_QUOTE, "blockquote"},
                                                        {MD_BLOCK_UL, "ul"},
                                                        {MD_BLOCK_OL, "ol"},
                                                        {MD_BLOCK_LI, "li"},
                                                        {MD_BLOCK_HR, "hr"},
                                                        {MD_BLOCK_CODE, "pre"},
                                                        {MD_BLOCK_HTML, "small"},
                                                        {MD_BLOCK_P, "p"},
                                                        {MD_BLOCK_TABLE, "table"},
                                                        {MD_BLOCK_THEAD, "thead"},
                                                        {MD_BLOCK_TBODY, "tbody"},
                                                        {MD_BLOCK_TR, "tr"},
                                                        {MD_BLOCK_TH, "th"},
                                                        {MD_BLOCK_TD, "td"}};
  if (type == MD_BLOCK_H)
    return builder(tree).enter(fmt::format("h{}", static_cast<MD_BLOCK_H_DETAIL*>(detail)->level));
  return builder(tree).enter(tags.contains(type) ? tags.at(type) : "div");
}

int enter_span(MD_SPANTYPE type, void* /*detail*/, void* tree) {
  static const std::map<MD_SPANTYPE, std::string> tags{
      {MD_SPAN_EM, "em"}, {MD_SPAN_STRONG, "strong"}, {MD_SPAN_CODE, "code"}, {MD_SPAN_DEL, "del"}, {MD_SPAN_A, "u"}};
  return builder(tree).enter(tags.contains(type) ? tags.at(type) : "span");
}

}  // namespace

Json preview_tree(std::string_view markdown) {
  std::string_view body = without_bom(markdown);
  const auto lines = split_lines(body);
  const size_t skipped = text::front_matter_lines(body);
  body.remove_prefix(skipped < lines.size() ? static_cast<size_t>(lines[skipped].data() - body.data()) : body.size());

  MD_PARSER parser{};
  parser.flags = MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH;
  parser.enter_block = enter_block;
  parser.enter_span = enter_span;
  parser.leave_block = [](MD_BLOCKTYPE, void*, void* tree) { return builder(tree).leave(); };
  parser.leave_span = [](MD_SPANTYPE, void*, void* tree) { return builder(tree).leave(); };
  parser.text = [](MD_TEXTTYPE, const MD_CHAR* text, MD_SIZE size, void* tree) {
    return builder(tree).add(std::string_view(text, size));
  };
  TreeBuilder tree;
  if (md_parse(body.data(), static_cast<MD_SIZE>(body.size()), &parser, &tree) != 0)
    fail("the Markdown cannot be parsed");
  return tree.result();
}

}  // namespace cm::serve
