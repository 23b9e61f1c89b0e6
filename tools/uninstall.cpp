#include "base/diff.h"
#include "base/error.h"
#include "stages/install/agents.h"
#include "stages/install/blocks.h"
#include "stages/publish/block.h"
#include "stages/publish/target.h"
#include "stages/team/block_merge.h"
#include "tools/cli/output.h"
#include "tools/cli/steps.h"

namespace cm {
namespace {

// See Part::owner.
Strings owners_of(const Arguments& arguments) {
  Strings choices = known_agents();
  choices.insert(choices.end(), {"schedule", "git-hook", "decisions"});
  Strings owners = arguments.list("PART");
  for (const auto& owner : owners) {
    if (!contains(choices, owner)) fail("PART must be one of {}, not \"{}\"", join(choices, ", "), owner);
  }
  if (contains(owners, "schedule")) owners.insert(owners.end(), {"systemd", "launchd", "cron"});
  return owners;
}

// A store that cannot be opened must not keep anyone from uninstalling.
void release_store() {
  try {
    Store store(Access::write);
    for (const auto& location : enrolled_locations(store.db())) unregister_merge_drivers(location);
    // While the global file has a block, the projects' blocks must not repeat its lines.
    const auto global = enrolled_global_file(store);
    if (global && !try_find_block(read_if_exists(*global))) enrol_global_file(store, false);
  } catch (const Error& error) {
    warn(error.what());
  }
}

Exit run(const Arguments& arguments) {
  const Places places = Places::from_environment();
  const Settings settings = Settings::load(places.config_file());
  Installer installer(places, settings);
  const Strings owners = owners_of(arguments);

  bool changes = show_steps(arguments, installer.plan_uninstall(owners));
  std::vector<FileChange> blocks;
  if (arguments.has("--blocks")) {
    Store store(Access::read);
    blocks = plan_block_removal(store);
  }
  for (const auto& [file, before, after] : blocks) {
    show_change(arguments, "remove", "the published block", file, unified_diff(file.native(), before, after));
    changes = true;
  }
  if (arguments.has("--dry-run") || (changes && !arguments.has("--yes") && !agrees("Make these changes?"))) {
    if (!arguments.json()) say("Nothing is changed.");
    return Exit::done;
  }

  installer.apply(installer.plan_uninstall(owners));
  if (!blocks.empty()) {
    Store store(Access::write);
    const Run logged(store.db(), "uninstall");
    remove_blocks(store, blocks);
  }
  if (owners.empty() && is_file(places.store_file())) release_store();
  if (!arguments.json()) {
    changes ? say("Uninstalled. Your memories stay in {}.", places.data.string()) : say("Nothing was installed.");
  }
  return Exit::done;
}

const Registration registration([] {
  return Command{"uninstall",
                 Group::set_up,
                 "Take out what `cm install` added",
                 "cm uninstall\ncm uninstall codex schedule --yes",
                 {{"[PART...]", "Only claude, codex, gemini, schedule, git-hook or decisions"},
                  {"--yes", "Ask nothing"},
                  {"--dry-run", "Show the diff of each file and change nothing"},
                  {"--blocks", "Also take the published blocks out of your instruction files"}},
                 run};
});

}  // namespace
}  // namespace cm
