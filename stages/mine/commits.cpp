#include "stages/mine/commits.h"

#include <utility>

#include "base/error.h"
#include "base/git.h"
#include "base/unicode.h"
#include "index/privacy.h"
#include "text/redact.h"

namespace cm::mine {

std::vector<RecentCommit> recent_commits(index::Store& store, const index::Location& location, Time since,
                                         std::int64_t limit, bool with_files) {
  const auto checkout = Checkout::containing(location.checkout);
  if (!checkout) fail("{} is not in a git repository", location.checkout.string());
  index::Privacy privacy(store);
  const index::PrivacyRules& rules = privacy.rules_in(location.checkout, location.project.id);
  if (rules.folder_is_excluded || !checkout->git({"rev-parse", "--verify", "--quiet", "HEAD"})) return {};

  // Each commit is an empty field, its heading and then its files, all ended by NUL, which none of them can hold.
  Strings arguments{"log",
                    "-z",
                    "--no-merges",
                    "--encoding=UTF-8",
                    "--format=%x00%H%n%ct%n%s%n%b",
                    fmt::format("--max-count={}", limit)};
  if (since > one_day) arguments.push_back("--since=" + format_time(since));
  if (with_files) arguments.insert(arguments.end(), {"--name-only", "--no-renames"});
  arguments.insert(arguments.end(), {"HEAD", "--"});
  const auto log = checkout->git(arguments);
  if (!log) fail("git could not list the commits of {}", location.checkout.string());

  std::vector<RecentCommit> commits;
  bool heading_is_next = false;
  bool is_private = false;
  for (const auto field : split(*log, '\0')) {
    if (std::exchange(heading_is_next, field.empty()) && !field.empty()) {
      const auto lines = split(field, '\n');
      is_private = lines.size() < 3 || rules.has_marker(field);
      if (is_private) continue;
      commits.push_back({.hash = std::string(lines[0]),
                         .time = parse_integer(lines[1]).value_or(0) * one_second,
                         .subject = one_line(text::redact(to_valid_utf8(lines[2]))),
                         .body = std::string(
                             trim(text::redact(to_valid_utf8(join(Strings(lines.begin() + 3, lines.end()), "\n")))))});
    } else if (!field.empty() && !is_private && !commits.empty() &&
               !rules.excludes((checkout->root / trim(field)).native())) {
      commits.back().files.push_back(to_valid_utf8(trim(field)));
    }
  }
  return commits;
}

}  // namespace cm::mine
