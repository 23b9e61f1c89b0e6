#include "text/code_lines.h"

#include <cmark.h>

#include <algorithm>
#include <memory>

#include "base/strings.h"

namespace cm::text {

std::vector<bool> code_lines(std::string_view text) {
  // cmark also ends a line at a lone CR, which would put its numbers out of step with ours.
  std::string plain = replace_all(without_bom(text), "\r\n", "\n");
  std::replace(plain.begin(), plain.end(), '\r', ' ');
  const std::unique_ptr<cmark_node, void (*)(cmark_node*)> document(
      cmark_parse_document(plain.data(), plain.size(), CMARK_OPT_DEFAULT), cmark_node_free);
  const std::unique_ptr<cmark_iter, void (*)(cmark_iter*)> walk(cmark_iter_new(document.get()), cmark_iter_free);

  std::vector<bool> in_code(split_lines(text).size());
  while (cmark_iter_next(walk.get()) != CMARK_EVENT_DONE) {
    cmark_node* node = cmark_iter_get_node(walk.get());
    if (cmark_node_get_type(node) != CMARK_NODE_CODE_BLOCK) continue;
    // A fence left open in a list item is reported as ending on the line that ends the item.
    const int last = std::min(cmark_node_get_end_line(node), cmark_node_get_end_line(cmark_node_parent(node)));
    for (int line = cmark_node_get_start_line(node); line <= last && line <= std::ssize(in_code); ++line) {
      in_code[static_cast<size_t>(line - 1)] = true;
    }
  }
  return in_code;
}

}  // namespace cm::text
