#include <algorithm>

#include "index/memories.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

Exit list_main(const Arguments& arguments) {
  Strings statuses = all_names<index::Status>();
  statuses.emplace_back("all");
  const std::string status = arguments.one_of("--status", statuses);
  index::Store store(index::Access::read);
  const auto project = arguments.selected_project(store);
  std::vector<index::Memory> memories = index::list_memories(store.db());
  std::erase_if(memories, [&](const index::Memory& memory) {
    return (project && memory.project != *project && memory.scope != index::Scope::global) ||
           (status != "all" && name_of(memory.status) != status) ||
           (arguments.has("--scope") && memory.scope != arguments.choice("--scope", index::Scope::project));
  });
  std::ranges::stable_sort(memories, {}, [](const index::Memory& memory) {
    return std::tuple(memory.project, memory.status, memory.category);
  });

  std::string heading;
  for (const auto& memory : memories) {
    if (arguments.json()) {
      print_json(memory_json(store.db(), memory));
      continue;
    }
    const std::string root = index::find_project(store.db(), memory.project).value_or(index::Project()).root;
    const std::string group = fmt::format("{}{}", project ? "" : root + ", ", name_of(memory.status));
    if (std::exchange(heading, group) != group && (!project || status == "all")) say("{}:", group);
    print_memory(memory);
  }
  if (memories.empty() && !arguments.json())
    say("No {}memories. `cm dream` finds them.", status == "all" ? "" : status + " ");
  return Exit::done;
}

const Registration list_command([] {
  return Command{"list",
                 Group::everyday,
                 "List memories",
                 "cm list --status pending",
                 {{"--status", "active (the default), pending, superseded, stale, forgotten or all", "STATUS"},
                  {"--scope", "Only session, workspace, project, team or global", "SCOPE"}},
                 list_main};
});

}  // namespace
}  // namespace cm::cli
