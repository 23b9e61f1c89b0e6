#include "base/error.h"
#include "base/git.h"
#include "index/record_json.h"
#include "stages/mine/commits.h"
#include "stages/read/cell_values.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

void show(const mine::RecentCommit& commit, const Arguments& arguments) {
  const bool with_body = arguments.has("--bodies");
  if (arguments.json()) {
    Json json =
        Json::object({{"commit", commit.hash}, {"time", index::time_json(commit.time)}, {"subject", commit.subject}});
    if (with_body) json.set("body", commit.body);
    if (arguments.has("--files")) json.set("files", commit.files);
    return print_json(json);
  }
  say("{} {} {}", commit.hash.substr(0, 12), format_date(commit.time), commit.subject);
  for (const auto line : split_lines(with_body ? std::string_view(commit.body) : "")) say("    {}", line);
  for (const auto& file : commit.files) say("    - {}", file);
}

Exit commits_recent_main(const Arguments& arguments) {
  index::Store store(index::Access::read);
  const Time since = read::read_moment(arguments.text("--since", "30d"), "--since");
  const std::int64_t limit = arguments.count("--limit", 500);
  for (const auto& location :
       arguments.has("--all") ? index::enrolled_locations(store.db()) : std::vector{arguments.location(store)}) {
    if (arguments.has("--all") && !Checkout::containing(location.checkout)) continue;
    const auto commits = mine::recent_commits(store, location, since, limit, arguments.has("--files"));
    for (const auto& commit : commits) show(commit, arguments);
    if (!arguments.has("--limit") && std::ssize(commits) == limit)
      warn("these are only the newest commits; --limit N shows more");
  }
  return Exit::done;
}

const Registration commits_recent_command([] {
  return Command{"commits-recent",
                 Group::stages,
                 "Print the subjects of recent commits, newest first",
                 "cm commits-recent --since \"2 weeks\"",
                 {{"--since", "A date, or a span such as 7d (default: 30d)", "WHEN"},
                  {"--limit", "At most this many (default: 500)", "N"},
                  {"--bodies", "Also print each commit's body"},
                  {"--files", "Also print the files that it changed"}},
                 commits_recent_main};
});

}  // namespace
}  // namespace cm::cli
