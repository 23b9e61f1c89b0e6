#include <algorithm>

#include "index/ideas.h"
#include "index/memories.h"
#include "index/record_json.h"
#include "stages/mine/drafts.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

std::int64_t list_topics(index::Database& db, std::optional<index::RowId> project, const std::string& status,
                         bool json) {
  std::vector<std::pair<index::Idea, index::Grounds>> topics;
  for (const auto& idea : index::list_ideas(db, project)) {
    if (status == "all" || name_of(idea.status) == status)
      topics.emplace_back(idea, index::grounds_of(db, idea.id).value_or(index::Grounds()));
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
         {"project", index::find_project(db, idea.project).value_or(index::Project()).root.native()},
         {"text", idea.title},
         {"title", idea.title},
         {"angle", idea.angle},
         {"slug", mine::slug_of_idea(idea)},
         {"status", name_of(idea.status)},
         {"score", grounds.score},
         {"evidence", Json::array_of(grounds.evidence, [](const index::Evidence& piece) { return to_json(piece); })}}));
  }
  return std::ssize(topics);
}

Exit ideas_list_main(const Arguments& arguments) {
  const std::string kind = arguments.one_of("--kind", {"all", "memory", "topic"});
  const std::string status = arguments.one_of("--status", {"pending", "superseded", "forgotten", "all"});
  index::Store store(index::Access::read);
  const auto project = arguments.selected_project(store);
  std::int64_t count = kind == "memory" ? 0 : list_topics(store.db(), project, status, arguments.json());
  for (const auto& memory : index::list_memories(store.db(), project)) {
    if (kind == "topic" || memory.status != index::Status::pending || (status != "pending" && status != "all"))
      continue;
    arguments.json() ? print_json(memory_json(store.db(), memory).set("kind", "memory").set("text", memory.value))
                     : print_memory(memory);
    ++count;
  }
  if (count == 0 && !arguments.json()) say("The pool is empty.");
  return Exit::done;
}

const Registration ideas_list_command([] {
  return Command{
      "ideas-list",
      Group::stages,
      "List the pool",
      "cm ideas-list --kind topic",
      {{"--kind", "memory, topic or all (the default)", "KIND"},
       {"--status", "Of topics: pending (the default), superseded (drafted), forgotten (rejected) or all", "STATUS"}},
      ideas_list_main};
});

}  // namespace
}  // namespace cm::cli
