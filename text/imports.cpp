#include <re2/re2.h>

#include "base/unicode.h"
#include "text/code_lines.h"
#include "text/statements.h"

namespace cm::text {

std::vector<Import> imports_of(std::string_view markdown) {
  if (!contains(markdown, "@")) return {};
  static const RE2 hidden("``.*?``|`[^`]*`|<!--.*?-->");
  // A class of all letters would take a hook a millisecond to compile, so the first character is checked below.
  static const RE2 mention(R"((?:^|[\s*])@((?:\\ |[^\s\\*#、。，）])+))");
  const auto lines = split_lines(without_bom(markdown));
  const auto in_code = code_lines(markdown);
  std::vector<Import> imports;
  bool in_comment = false;
  for (size_t index = front_matter_lines(markdown); index < lines.size(); ++index) {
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
