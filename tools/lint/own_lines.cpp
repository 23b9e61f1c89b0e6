#include "tools/lint/own_lines.h"

#include <algorithm>

#include "text/markdown.h"
#include "text/text_file.h"

namespace cm::lint {

Strings lines_at(const agents::InstructionFile& file, LineSpan span) {
  return text::TextFile(file.content)
      .lines(static_cast<size_t>(span.first - 1), static_cast<size_t>(span.last - span.first + 1));
}

std::optional<index::FileChange> with_lines(const LintScope& scope, const agents::InstructionFile& file, LineSpan span,
                                            const Strings& replacement) {
  const auto whole = read_if_exists(file.file);
  if (!scope.may_edit(file) || !whole) return std::nullopt;
  if (!without_bom(*whole).starts_with(without_bom(file.content))) return std::nullopt;
  const auto first = static_cast<size_t>(span.first - 1);
  auto end = static_cast<size_t>(span.last);
  const auto is_inside = [&](size_t line) { return line >= first && line < end; };
  if (std::ranges::any_of(text::marked_lines(split_lines(without_bom(*whole))), is_inside)) return std::nullopt;
  text::TextFile lines(*whole);
  const auto is_blank = [&](size_t line) { return line < lines.size() && trim(lines.line(line)).empty(); };
  if (replacement.empty() && is_blank(end) && (first == 0 || is_blank(first - 1))) ++end;
  lines.replace(first, end - first, replacement);
  return index::FileChange{file.file, whole, lines.bytes()};
}

}  // namespace cm::lint
