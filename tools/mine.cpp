#include "stages/mine/mine.h"

#include <algorithm>

#include "index/record_json.h"
#include "index/runs.h"
#include "index/sources.h"
#include "stages/mine/drafts.h"
#include "stages/mine/skills.h"
#include "stages/read/commits.h"
#include "stages/read/privacy.h"
#include "stages/read/read.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm {
namespace {

Strings sources_of(const Proposal& proposal) {
  Strings sources;
  for (const auto& piece : proposal.grounds.evidence) {
    if (!contains(sources, piece.source)) sources.push_back(piece.source);
  }
  return sources;
}

void show(const Proposal& proposal, bool json) {
  const auto& [idea, grounds, judgement, draft] = proposal;
  if (!judgement.allows()) {
    const Match& match = judgement.matches.front();
    if (!json)
      say("covered   {}\n          by {}{} ({})", idea.title, match.slug,
          match.section.empty() ? "" : " §" + match.section, short_path(match.file));
  } else if (json) {
    print_json(Json::object(
        {{"id", idea.id},
         {"kind", grounds.steps.empty() ? "topic" : "skill"},
         {"slug", slug_of_idea(idea)},
         {"title", idea.title},
         {"angle", idea.angle},
         {"score", grounds.score},
         {"draft", text_or_null(draft.native())},
         {"sources", sources_of(proposal)},
         {"evidence", Json::array_of(grounds.evidence, [](const Evidence& piece) { return to_json(piece); })}}));
  } else {
    say("{}  {}\n          score {:.1f}, from {}", idea.id, idea.title, grounds.score,
        join(sources_of(proposal), ", "));
    if (!draft.empty()) say("          drafted as {}; accept it in `cm review`", short_path(draft));
  }
}

// So that mining needs no dream before it. What is read here still waits for its dream.
void read_pending(Store& store, const std::optional<Location>& selection) {
  std::vector<PendingSource> pending = survey_sources(store, selection, 0).pending;
  std::erase_if(pending, [](const PendingSource& item) {
    return item.source.kind == "note" || item.state == SourceState::undreamt;
  });
  // The survey leaves out the commits of a checkout that is not enrolled.
  if (selection && !is_enrolled(store.db(), selection->project.id) && !is_excluded(store, *selection)) {
    const std::int64_t count = store.settings.for_project(selection->checkout).integer("sources.commits");
    for (auto& commit : find_commits(*selection, count)) {
      if (!find_source(store.db(), commit.id)) pending.push_back({std::move(commit), *selection, SourceState::fresh});
    }
  }
  read_sources(store, pending, [](const ReadResult&) { return true; });
}

std::vector<Location> all_locations(Database& db) {
  std::vector<Location> locations;
  for (const auto& project : all_projects(db)) locations.push_back(working_location(db, project));
  return locations;
}

Exit run(const Arguments& arguments) {
  Store store(arguments.has("--dry-run") ? Access::rehearse : Access::write);
  const Run logged(store.db(), "mine");
  const Vocabulary vocabulary(store.db());
  purge_excluded(store);
  std::int64_t added = 0;
  const std::optional<Location> selection = arguments.selection(store);
  read_pending(store, selection);
  for (const auto& location : selection ? std::vector{*selection} : all_locations(store.db())) {
    auto proposals = mine_topics(store, vocabulary, location, static_cast<size_t>(arguments.count("--limit", 10)));
    // A skill is drafted as a file, and --all writes only to enrolled projects.
    const bool may_write = is_folder(location.checkout) && (selection || is_enrolled(store.db(), location.project.id));
    if (may_write || store.access() == Access::rehearse)
      std::ranges::move(mine_skills(store, location), std::back_inserter(proposals));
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

const Registration registration([] {
  return Command{"mine",
                 Group::everyday,
                 "Propose articles and skills from what you have worked out and no note covers",
                 "cm mine --dry-run",
                 {{"--limit", "Stop once this many mined topics are open (default: 10)", "N"},
                  {"--dry-run", "Show the proposals, and change nothing"}},
                 run};
});

}  // namespace
}  // namespace cm
