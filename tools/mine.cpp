// Finding topics, and the commits that tell of them.
#include <algorithm>

#include "base/error.h"
#include "base/git.h"
#include "index/privacy.h"
#include "index/purge.h"
#include "index/record_json.h"
#include "index/runs.h"
#include "index/sources.h"
#include "stages/mine/drafts.h"
#include "stages/mine/mine.h"
#include "stages/read/commits.h"
#include "stages/read/read.h"
#include "text/dates.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

Strings sources_of(const mine::Proposal& proposal) {
  Strings sources;
  for (const auto& piece : proposal.grounds.evidence) add_once(sources, piece.source);
  return sources;
}

void show(const mine::Proposal& proposal, bool json) {
  const auto& [idea, grounds, judgement] = proposal;
  if (!judgement.allows()) {
    const gate::Match& match = judgement.matches.front();
    if (!json)
      say("covered   {}\n          by {}{} ({})", idea.title, match.slug,
          match.section.empty() ? "" : " §" + match.section, short_path(match.file));
  } else if (json) {
    print_json(Json::object({{"id", idea.id},
                             {"kind", "topic"},
                             {"slug", mine::slug_of_idea(idea)},
                             {"title", idea.title},
                             {"angle", idea.angle},
                             {"score", grounds.score},
                             {"draft", Json()},
                             {"sources", sources_of(proposal)},
                             {"evidence", Json::array_of(grounds.evidence)}}));
  } else {
    say("{}  {}\n          score {:.1f}, from {}", idea.id, idea.title, grounds.score,
        join(sources_of(proposal), ", "));
  }
}

// So that mining needs no dream before it. What is read here still waits for its dream.
void read_pending(index::Store& store, const std::optional<index::Location>& selection) {
  std::vector<read::PendingSource> pending = read::survey_sources(store, selection, 0).pending;
  std::erase_if(pending, [](const read::PendingSource& item) {
    return item.source.kind == index::note_kind || item.state == read::SourceState::undreamt;
  });
  // The survey leaves out the commits of a checkout that is not enrolled.
  if (selection && !index::is_enrolled(store.db(), selection->project.id) && !index::is_excluded(store, *selection)) {
    const std::int64_t count = store.settings.for_project(selection->checkout).integer("sources.commits");
    for (auto& commit : read::find_commits(*selection, count)) {
      if (!index::find_source(store.db(), commit.id))
        pending.push_back({std::move(commit), *selection, read::SourceState::fresh});
    }
  }
  read::read_sources(store, pending, [](const read::ReadResult&) { return true; });
}

Exit mine_main(const Arguments& arguments) {
  index::Store store(arguments.has("--dry-run") ? index::Access::rehearse : index::Access::write);
  const index::Run logged(store.db(), "mine");
  const index::Vocabulary vocabulary(store.db());
  index::purge_excluded(store);
  std::int64_t added = 0;
  const std::optional<index::Location> selection = arguments.selection(store);
  read_pending(store, selection);
  for (const auto& location : selection ? std::vector{*selection} : index::working_locations(store.db())) {
    const auto proposals =
        mine::mine_topics(store, vocabulary, location, static_cast<size_t>(arguments.count("--limit", 10)));
    for (const auto& proposal : proposals) {
      show(proposal, arguments.json());
      added += proposal.judgement.allows() ? 1 : 0;
    }
  }
  if (!arguments.json()) {
    say("{} {}. `cm ideas-list` shows the pool.", count_of(added, "new idea"),
        arguments.has("--dry-run") ? "would be added" : "added");
  }
  return Exit::done;
}

const Registration mine_command([] {
  return Command{"mine",
                 Group::everyday,
                 "Propose articles from what you have worked out and no note covers",
                 "cm mine --dry-run",
                 {{"--limit", "Stop once this many mined topics are open (default: 10)", "N"},
                  {"--dry-run", "Show the proposals, and change nothing"}},
                 mine_main};
});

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
  const Time since = text::parse_period(arguments.text("--since", "30d"), "--since", now()).since;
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
