#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/strings.h"

namespace cm::text {

// The YAML between two `---` lines, or the TOML between two `+++` lines, at the top of a Markdown file.
struct FrontMatter {
  std::map<std::string, Strings, std::less<>> fields;  // by lower-case key; a scalar is a list of one
  size_t lines = 0;                                    // that it takes up, the fences included
  std::string error;                                   // why it did not parse: "line 3: …"

  // Of the first of `keys` that is there.
  Strings list(std::initializer_list<std::string_view> keys) const;
  std::string text(std::initializer_list<std::string_view> keys) const;
};

FrontMatter parse_front_matter(std::string_view text);

}  // namespace cm::text
