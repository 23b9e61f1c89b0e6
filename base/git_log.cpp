#include "base/git_log.h"

#include <fmt/format.h>

#include "base/unicode.h"

namespace cm {
namespace {

// An author can give a commit any date.
Time commit_time(std::string_view seconds) {
  return parse_integer(seconds).value_or(0) % (std::int64_t{1} << 40U) * one_second;
}

// Each commit is an empty field, seven of its own and then its files, all ended by NUL, which none of them can hold.
std::optional<std::vector<Commit>> read_log(const Checkout& checkout, const std::string& tip, Strings options) {
  constexpr size_t heading_fields = 8;
  options.insert(options.begin(), {"log", "-z", "--root", "--no-renames", "--encoding=UTF-8",
                                   "--format=%x00%H%x00%at%x00%ct%x00%ae%x00%s%x00%b%x00%B"});
  options.insert(options.end(), {tip, "--"});
  const auto log = checkout.git(std::move(options));
  if (!log) return std::nullopt;

  std::vector<Commit> commits;
  const auto fields = split(*log, '\0');
  for (size_t at = 0; at + heading_fields <= fields.size();) {
    Commit commit{.hash = std::string(fields[at + 1]),
                  .authored = commit_time(fields[at + 2]),
                  .committed = commit_time(fields[at + 3]),
                  .author_address = to_valid_utf8(fields[at + 4]),
                  .subject = to_valid_utf8(fields[at + 5]),
                  .body = to_valid_utf8(fields[at + 6]),
                  .message = to_valid_utf8(fields[at + 7])};
    // A line break parts the first file from the heading.
    for (at += heading_fields; at < fields.size() && !fields[at].empty(); ++at)
      commit.files.emplace_back(fields[at].substr(commit.files.empty() ? 1 : 0));
    commits.push_back(std::move(commit));
  }
  return commits;
}

}  // namespace

std::optional<std::vector<Commit>> commits_of(const Checkout& checkout, const CommitQuery& query) {
  Strings options{"--no-merges", fmt::format("--max-count={}", query.limit)};
  if (query.since > one_day) options.push_back("--since=" + format_time(query.since));
  if (query.with_files) options.emplace_back("--name-only");
  return read_log(checkout, "HEAD", std::move(options));
}

std::optional<std::vector<Deletion>> deletions_on(const Checkout& checkout, const std::string& tip) {
  const auto commits =
      read_log(checkout, tip, {"--max-count=2000", "--first-parent", "-m", "--diff-filter=D", "--name-only"});
  if (!commits) return std::nullopt;
  std::vector<Deletion> deletions;
  for (const auto& commit : *commits) {
    for (const auto& file : commit.files) deletions.push_back({file, commit.committed});
  }
  return deletions;
}

}  // namespace cm
