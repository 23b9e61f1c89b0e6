// What a Markdown file says, cut into pieces that can be compared with one memory.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/strings.h"

namespace cm::text {

enum class StatementKind { sentence, bullet, table_row, code };

struct Statement {
  StatementKind kind = StatementKind::sentence;
  std::string text;       // on one line, with its inline markup but no list marker
  std::int64_t line = 0;  // where it starts, from 1
  std::int64_t last_line = 0;
  size_t paragraph = 0;  // the sentences of one paragraph or bullet have the same number
  Strings headings;      // outermost first
  // What introduces it: the parent bullet, the sentence before a list or a fence, a table's header, a code comment.
  std::string lead;
};

// Sentences of paragraphs and bullets, table rows and lines of code blocks, in order. Headings, front matter and
// comments on lines of their own are not statements.
std::vector<Statement> statements_of(std::string_view markdown);

}  // namespace cm::text
