#include "base/diff.h"

#include <fmt/core.h>
#include <dtl/dtl.hpp>

#include <unistd.h>
#include <cerrno>
#include <cstdlib>
#include <memory>
#include "base/error.h"
#include "base/process.h"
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

Merged merge_edits(std::string_view base, std::string_view ours, std::string_view theirs, const MergeLabels& labels) {
  std::string name = fs::temp_directory_path() / "cm-merge-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail("cannot create {}: {}", name, errno_text(errno));
  const Path folder = name;
  const auto remove_folder = [](const Path* path) {
    std::error_code ignored;
    fs::remove_all(*path, ignored);
  };
  const std::unique_ptr<const Path, decltype(remove_folder)> cleanup(&folder, remove_folder);

  write_file(folder / "ours", ours);
  write_file(folder / "base", base);
  write_file(folder / "theirs", theirs);
  // From the current folder, so that its repository's merge.conflictStyle holds.
  const ProcessResult result =
      run_process({.arguments = {"git", "merge-file", "--stdout", "-L", labels.ours, "-L", "base", "-L", labels.theirs,
                                 "--", folder / "ours", folder / "base", folder / "theirs"}});
  // The exit code counts the conflicts, and stops at this many.
  constexpr int most_conflicts = 127;
  if (result.timed_out || result.exit_code > most_conflicts || (!result.ok() && result.output.empty()))
    fail("merging needs git, which failed: {}", one_line(result.errors));
  return {result.output, result.exit_code == 0};
}

}  // namespace cm
