// The patterns under data/: cues, signs and plain lists. docs/settings.md describes the format.
//
// Each name is one RE2 program, compiled when first asked for. Most clauses are settled by a few names, and a text
// pays only for the patterns of its own language.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/strings.h"
#include "text/language.h"

namespace cm::text {

// Whether any pattern of that name matches. Case is ignored, except inside (?-i:…).
bool has_cue(std::string_view name, std::string_view text);

// The first match, and its groups. All point into `text`; a group that took no part is empty.
struct CueMatch {
  std::string_view whole;
  std::vector<std::string_view> groups;

  // Each pattern of a name has groups of its own, so this is how to get "the" group.
  std::string_view first_group() const;
};
std::optional<CueMatch> find_cue(std::string_view name, std::string_view text);

// Applies each `pattern => replacement` of that name once, in order.
std::string rewrite_by_cues(std::string_view name, std::string text);

// How often the patterns of that name in data/notes/signs.txt match. They are for every language.
int count_signs(std::string_view name, std::string_view text);
bool has_sign(std::string_view name, std::string_view text);

class Cue;

// A list whose lines have no names, such as those under data/model/.
class Patterns {
 public:
  enum class Reach {
    anywhere,
    whole_text,  // the text has nothing in it but these, spaces and punctuation
  };

  explicit Patterns(std::string_view resource, Reach reach = Reach::anywhere);

  bool match(std::string_view text) const;

 private:
  std::shared_ptr<Cue> cue_;
};

}  // namespace cm::text
