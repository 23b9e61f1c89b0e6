#include <algorithm>

#include "index/ideas.h"
#include "index/memories.h"
#include "index/record_json.h"
#include "stages/mine/drafts.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"

namespace cm {
namespace {

std::int64_t list_topics(Database& db, std::optional<RowId> project, const std::string& status, bool json) {
  std::vector<std::pair<Idea, Grounds>> topics;
  for (const auto& idea : list_ideas(db, project)) {
    if (status == "all" || name_of(idea.status) == status)
      topics.emplace_back(idea, grounds_of(db, idea.id).value_or(Grounds()));
  }
  std::ranges::stable_sort(topics, std::greater(), [](const auto& topic) { return topic.second.score; });
  for (const auto& [idea, grounds] : topics) {
    if (!json) {
      say("{}  {:<13}{}{}", idea.id, "topic", idea.title, idea.angle.empty() ? "" : ": " + idea.angle);
      continue;
    }
    print_json(Json::object(
        {{"id", idea.id},
         {"kind", "topic"},
         {"project", find_project(db, idea.project).value_or(Project()).root.native()},
         {"text", idea.title},
         {"title", idea.title},
         {"angle", idea.angle},
         {"slug", slug_of_idea(idea)},
         {"status", name_of(idea.status)},
         {"score", grounds.score},
         {"evidence", Json::array_of(grounds.evidence, [](const Evidence& piece) { return to_json(piece); })}}));
  }
  return std::ssize(topics);
}

Exit run(const Arguments& arguments) {
  const std::string kind = arguments.one_of("--kind", {"all", "memory", "topic"});
  const std::string status = arguments.one_of("--status", {"pending", "superseded", "forgotten", "all"});
  Store store(Access::read);
  const auto project = arguments.selected_project(store);
  std::int64_t count = kind == "memory" ? 0 : list_topics(store.db(), project, status, arguments.json());
  for (const auto& memory : list_memories(store.db(), project)) {
    if (kind == "topic" || memory.status != Status::pending || (status != "pending" && status != "all")) continue;
    arguments.json() ? print_json(memory_json(store.db(), memory).set("kind", "memory").set("text", memory.value))
                     : print_memory(memory);
    ++count;
  }
  if (count == 0 && !arguments.json()) say("The pool is empty.");
  return Exit::done;
}

const Registration registration([] {
  return Command{
      "ideas-list",
      Group::stages,
      "List the pool",
      "cm ideas-list --kind topic",
      {{"--kind", "memory, topic or all (the default)", "KIND"},
       {"--status", "Of topics: pending (the default), superseded (drafted), forgotten (rejected) or all", "STATUS"}},
      run};
});

}  // namespace
}  // namespace cm
