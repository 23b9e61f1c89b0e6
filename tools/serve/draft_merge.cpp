#include "tools/serve/draft_merge.h"

#include <fmt/format.h>

#include "base/strings.h"
#include "text/markdown.h"

namespace cm::serve {
namespace {

constexpr std::string_view mark_label = " (to settle)";

// So that git's own dividers are the only lines that look like them.
constexpr std::string_view hidden_divider = "\x01=\x01";

std::string without_dividers(std::string_view text) {
  return replace_all(text, "=======", hidden_divider);
}

}  // namespace

Merged merge_draft(std::string_view base, std::string_view mine, std::string_view other) {
  Merged merged = merge_edits(without_dividers(base), without_dividers(mine), without_dividers(other),
                              {fmt::format("yours{}", mark_label), fmt::format("the other change{}", mark_label)});
  if (!merged.is_clean) {
    merged.text = replace_all(merged.text, "\n=======", fmt::format("\n======={}", mark_label));
    merged.text = replace_all(merged.text, "\n||||||| base", fmt::format("\n||||||| before both{}", mark_label));
  }
  merged.text = replace_all(merged.text, hidden_divider, "=======");
  return merged;
}

std::vector<text::MarkerProblem> unsettled_conflicts(std::string_view draft) {
  std::vector<text::MarkerProblem> problems;
  const auto lines = split_lines(without_bom(draft));
  bool is_reported = false;
  for (size_t index = 0; index < lines.size(); ++index) {
    const std::string_view line = trim(lines[index]);
    if (!line.ends_with(mark_label) || line.find_first_of("<|=>") != 0) continue;
    const text::ConflictMark mark = text::conflict_mark(line);
    if (!is_reported || mark == text::ConflictMark::opens)
      problems.push_back({index + 1, "a merge conflict is not resolved"});
    is_reported = mark != text::ConflictMark::closes;
  }
  return problems;
}

}  // namespace cm::serve
