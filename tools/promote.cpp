#include "stages/review/by_hand.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

Exit promote_main(const Arguments& arguments) {
  const index::Scope scope = arguments.choice("--scope", arguments.choice("--to", index::Scope::global));
  index::Store store(index::Access::write);
  const index::Run run(store.db(), "promote");
  publish::absorb_all_edits(store, std::nullopt);
  index::Memory memory = review::resolve_memory(store.db(), arguments.selected_project(store), arguments.text("WHAT"));
  const bool was_global = memory.scope == index::Scope::global;
  review::promote(store, memory, scope);
  arguments.json() ? print_json(memory_json(store.db(), memory))
                   : say("{} is now a {} memory: {}", memory.id, name_of(scope), memory.value);
  return publish_change(store, was_global ? std::nullopt : review::reach_of(store, memory, arguments.location(store)),
                        arguments.json());
}

const Registration promote_command([] {
  return Command{"promote",
                 Group::by_hand,
                 "Make a memory global, or share it with the team",
                 "cm promote 3f9a1c\ncm promote pnpm --to team",
                 {{"WHAT...", "A memory's id, or some of its words"},
                  {"--to", "global (the default), team or project", "SCOPE"},
                  {"--scope", "The same as --to", "SCOPE"}},
                 promote_main};
});

}  // namespace
}  // namespace cm::cli
