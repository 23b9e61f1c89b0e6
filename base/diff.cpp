#include "base/diff.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/error.h"
#include "base/process.h"
#include "base/strings.h"

namespace cm {
namespace {

using Lines = std::vector<std::string_view>;

// The search needs memory in the square of this. Texts that differ more are shown as replaced whole.
constexpr std::ptrdiff_t most_edits = 3000;
constexpr size_t context_lines = 3;

Lines lines_of(const std::optional<std::string>& text) {
  return text ? split_lines(without_bom(*text)) : Lines();
}

// For one count of edits, how many old lines the best path has used, by its count of removals.
using Reach = std::vector<std::ptrdiff_t>;

bool comes_by_adding(const Reach& before, std::ptrdiff_t removals) {
  return removals == 0 || (removals < std::ssize(before) && before[removals - 1] < before[removals]);
}

std::string signs_along(const std::vector<Reach>& rounds, std::ptrdiff_t removals) {
  std::string signs;
  for (size_t edits = rounds.size() - 1; edits > 0; --edits) {
    const std::ptrdiff_t end = rounds[edits][removals];
    const bool adds = comes_by_adding(rounds[edits - 1], removals);
    if (!adds) --removals;
    signs.append(end - rounds[edits - 1][removals] - (adds ? 0 : 1), ' ');
    signs += adds ? '+' : '-';
  }
  signs.append(rounds.front().front(), ' ');
  std::ranges::reverse(signs);
  return signs;
}

// The fewest edits, by Myers' greedy search: a ' ', '-' or '+' for each line of the diff.
std::string edit_signs(const Lines& before, const Lines& after) {
  std::vector<Reach> rounds;
  for (std::ptrdiff_t edits = 0; edits <= most_edits; ++edits) {
    rounds.emplace_back();
    for (std::ptrdiff_t removals = 0; removals <= edits; ++removals) {
      std::ptrdiff_t old = 0;
      if (edits > 0) {
        const Reach& last = rounds[edits - 1];
        old = comes_by_adding(last, removals) ? last[removals] : last[removals - 1] + 1;
      }
      std::ptrdiff_t fresh = old + edits - 2 * removals;
      for (; old < std::ssize(before) && fresh < std::ssize(after) && before[old] == after[fresh]; ++old) ++fresh;
      rounds.back().push_back(old);
      if (old == std::ssize(before) && fresh == std::ssize(after)) return signs_along(rounds, removals);
    }
  }
  return std::string(before.size(), '-') + std::string(after.size(), '+');
}

std::string hunks_of(const Lines& before, const Lines& after) {
  const std::string signs = edit_signs(before, after);
  const std::string gap(2 * context_lines + 1, ' ');
  std::string text;
  size_t at = 0;
  size_t old = 0;
  size_t fresh = 0;
  for (size_t change = signs.find_first_not_of(' '); change < signs.size(); change = signs.find_first_not_of(' ', at)) {
    const size_t start = change - std::min(change, context_lines);
    const size_t end = std::min(signs.size(), signs.find_last_not_of(' ', signs.find(gap, change)) + 1 + context_lines);
    const size_t old_start = old += start - at;
    const size_t fresh_start = fresh += start - at;
    std::string body;
    for (at = start; at < end; ++at) {
      body += fmt::format("{}{}\n", signs[at], signs[at] == '+' ? after[fresh] : before[old]);
      if (signs[at] != '+') ++old;
      if (signs[at] != '-') ++fresh;
    }
    text += fmt::format("@@ -{},{} +{},{} @@\n{}", std::min(old_start + 1, old), old - old_start,
                        std::min(fresh_start + 1, fresh), fresh - fresh_start, body);
  }
  return text;
}

}  // namespace

std::string unified_diff(std::string_view name, const std::optional<std::string>& before,
                         const std::optional<std::string>& after) {
  std::string text = hunks_of(lines_of(before), lines_of(after));
  if (text.empty()) return text;
  return fmt::format("--- {}\n+++ {}\n{}", before ? name : "/dev/null", after ? name : "/dev/null", text);
}

Merged merge_edits(std::string_view base, std::string_view ours, std::string_view theirs, const MergeLabels& labels) {
  const ScratchFolder folder;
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
