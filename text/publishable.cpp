#include "text/publishable.h"

#include <re2/re2.h>

#include "base/strings.h"
#include "base/unicode.h"
#include "text/redact.h"

namespace cm::text {
namespace {

// An agent follows "@path" unless it is in a code span, so each one outside a span is put in its own.
std::string with_imports_quoted(std::string_view text) {
  static const RE2 import(R"((^|[^\w`])(@[^\s`]*[^\s`.,;:!?)]))");
  std::string result;
  const auto add_prose = [&](std::string_view part) {
    std::string prose(part);
    RE2::GlobalReplace(&prose, import, R"(\1`\2`)");
    result += prose;
  };
  // Only single, paired backticks are left to mark spans: readers disagree about the other kinds.
  std::string plain = replace_all(text, "\\`", "'");
  while (contains(plain, "``")) plain = replace_all(plain, "``", "`");
  const auto parts = split(plain, '`');
  for (size_t index = 0; index < parts.size(); ++index) {
    if (index % 2 == 1 && index + 1 < parts.size()) {
      result.append("`").append(parts[index]).append("`");
    } else {
      add_prose(index % 2 == 1 ? "'" + std::string(parts[index]) : std::string(parts[index]));
    }
  }
  return replace_all(result, "``", "` `");
}

}  // namespace

std::string publishable_value(std::string_view text) {
  static const RE2 invisible(R"([\x{200B}\x{202A}-\x{202E}\x{2060}-\x{2069}\x{FEFF}\x{E0000}-\x{E007F}])");
  static const RE2 line_break(R"([\x{85}\x{2028}\x{2029}])");
  static const RE2 marker(R"((?i)<!--\s*(claude-memory:\w+|MEMORY_(START|END):[^>]*?)\s*-->)");
  std::string value = to_valid_utf8(text);
  RE2::GlobalReplace(&value, invisible, "");
  RE2::GlobalReplace(&value, line_break, " ");
  RE2::GlobalReplace(&value, marker, " ");
  value = replace_all(replace_all(redact(value), "<!--", "&lt;!--"), "-->", "--&gt;");
  value = shorten(one_line(value), longest_value);
  return contains(value, "@") ? with_imports_quoted(value) : value;
}

std::string publishable_key(std::string_view text) {
  std::string key = publishable_value(text);
  std::erase_if(key, [](char c) { return c == '*' || c == '`' || c == '@' || c == '\\'; });
  return shorten(one_line(key), longest_key);
}

}  // namespace cm::text
