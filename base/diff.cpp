#include "base/diff.h"

#include <fmt/core.h>
#include <dtl/dtl.hpp>

#include "base/strings.h"

namespace cm {
namespace {

Strings lines_of(const std::optional<std::string>& text) {
  if (!text) return {};
  const auto lines = split_lines(without_bom(*text));
  return {lines.begin(), lines.end()};
}

char sign_of(dtl::edit_t edit) {
  if (edit == dtl::SES_ADD) return '+';
  return edit == dtl::SES_DELETE ? '-' : ' ';
}

}  // namespace

std::string unified_diff(std::string_view name, const std::optional<std::string>& before,
                         const std::optional<std::string>& after) {
  dtl::Diff<std::string> diff(lines_of(before), lines_of(after));
  diff.compose();
  diff.composeUnifiedHunks();
  std::string text;
  for (const auto& hunk : diff.getUniHunks()) {
    text += fmt::format("@@ -{},{} +{},{} @@\n", hunk.a, hunk.b, hunk.c, hunk.d);
    for (const auto* part : {&hunk.common[0], &hunk.change, &hunk.common[1]}) {
      for (const auto& [line, edit] : *part) text += fmt::format("{}{}\n", sign_of(edit.type), line);
    }
  }
  if (text.empty()) return text;
  return fmt::format("--- {}\n+++ {}\n{}", before ? name : "/dev/null", after ? name : "/dev/null", text);
}

}  // namespace cm
