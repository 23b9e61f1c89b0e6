// What each agent loads.
#include "agents/context.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

void show_context(const agents::Agent& agent, const std::vector<agents::ContextRow>& rows) {
  std::int64_t tokens = 0;
  for (const auto& row : rows) tokens += row.agent == agent.name && row.loaded ? row.tokens : 0;
  say("{} starts with about {} of instructions.", agent.title, count_of(tokens, "token"));
  for (const auto& row : rows) {
    if (row.agent != agent.name) continue;
    say("  {:<10} {:>6}  {}: {}", row.loaded ? "loaded" : "not loaded", row.tokens, short_path(row.file), row.why);
  }
}

Exit context_main(const Arguments& arguments) {
  index::Store store(index::Access::read);
  if (!arguments.has("--all")) arguments.require_known_project(store);
  const Path folder = store.places.resolve(arguments.text("--project", "."));
  for (const auto& location :
       arguments.has("--all") ? index::enrolled_locations(store.db()) : std::vector{arguments.location(store)}) {
    const auto chosen = arguments.has("--agent")
                            ? std::vector{agents::find_agent(arguments.one_of("--agent", agents::agent_names()))}
                            : agents::agents_in_use(store.db(), location.project.id);
    const auto rows = agents::context_of(store, location, chosen, folder);
    if (arguments.json()) {
      for (const auto& row : rows) print_json(to_json(row));
      continue;
    }
    if (arguments.has("--all")) say("{}", location.checkout.string());
    for (const agents::Agent* agent : chosen) show_context(*agent, rows);
  }
  return Exit::done;
}

const Registration context_command([] {
  return Command{"context",
                 Group::look_up,
                 "Show which instruction files an agent loads here, and why",
                 "cm context --agent codex",
                 {{"--agent", "This one, instead of those that you use in the project", "NAME"}},
                 context_main};
});

}  // namespace
}  // namespace cm::cli
