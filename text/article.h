// A Markdown text, cut into its H2 and H3 sections.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "text/front_matter.h"

namespace cm::text {

// A heading and what follows it up to the next one. Deeper headings are part of the text.
struct Passage {
  std::string id;      // the heading's own number, or its place: "3.3". "0" is what precedes the first heading
  std::string title;   // as written, without its anchor
  std::string anchor;  // from `{#anchor}`, or else made from the title
  int depth = 0;       // 1 for a section, 2 for a subsection
  std::int64_t first_line = 0;
  std::int64_t last_line = 0;
  std::string markdown;
  Strings paragraphs;  // without markup; a table's row is one
  std::string code;

  std::string prose() const { return join(paragraphs, "\n"); }
};

struct Article {
  FrontMatter matter;
  std::string title;              // of the front matter or the H1; may be empty
  std::vector<Passage> passages;  // the first is always "0"

  std::string prose() const;
};

// Line numbers count in `text`. Everything that comes out is redacted.
Article parse_article(std::string_view text);

// Lower-case words of any script, joined by hyphens.
std::string slug_of(std::string_view title);

// The description in the front matter, or else the opening sentences.
std::string thesis_of(const Article& article);

}  // namespace cm::text
