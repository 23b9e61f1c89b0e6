#include "stages/mine/mine.h"

#include <algorithm>

#include "index/record_json.h"
#include "index/runs.h"
#include "stages/mine/skills.h"
#include "stages/notes/article.h"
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
         {"slug", slug_of(idea.title)},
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
void read_pending(Store& store, const Location& location) {
  std::vector<PendingSource> pending = survey_sources(store, location, 0).pending;
  std::erase_if(pending, [](const PendingSource& item) {
    return item.source.kind == "note" || item.state == SourceState::undreamt;
  });
  read_sources(store, pending, [](const ReadResult&) { return true; });
}

Exit run(const Arguments& arguments) {
  Store store(arguments.has("--dry-run") ? Access::rehearse : Access::write);
  const Run logged(store.db(), "mine");
  const Vocabulary vocabulary(store.db());
  purge_excluded(store);
  std::int64_t added = 0;
  for (const auto& location :
       arguments.has("--all") ? enrolled_locations(store.db()) : std::vector{arguments.location(store)}) {
    read_pending(store, location);
    auto proposals = mine_topics(store, vocabulary, location, static_cast<size_t>(arguments.count("--limit", 10)));
    if (is_folder(location.checkout) || store.access() == Access::rehearse)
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
