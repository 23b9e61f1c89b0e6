#include "base/diff.h"
#include "base/error.h"
#include "stages/publish/block_merge.h"
#include "stages/review/by_hand.h"
#include "tools/cli/output.h"
#include "tools/cli/steps.h"
#include "tools/setup/installer.h"

namespace cm::cli {
namespace {

// See Part::owner.
Strings owners_of(const Arguments& arguments) {
  Strings choices = agents::wired_names();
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
    index::Store store(index::Access::write);
    for (const auto& location : index::enrolled_locations(store.db())) publish::unregister_merge_drivers(location);
  } catch (const Error& error) {
    warn(error.what());
  }
}

Exit uninstall_main(const Arguments& arguments) {
  const Places places = Places::from_environment();
  const Settings settings = Settings::load(places.config_file());
  setup::Installer installer(places, settings);
  const Strings owners = owners_of(arguments);

  if (review::is_run_by_agent() && !arguments.has("--dry-run")) {
    index::Store store(index::Access::read);
    review::require_person_if_guards_hold(store, std::nullopt);
  }

  bool changes = show_steps(arguments, installer.plan_uninstall(owners));
  std::vector<index::FileChange> blocks;
  if (arguments.has("--blocks")) {
    index::Store store(index::Access::read);
    blocks = setup::plan_block_removal(store);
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
    index::Store store(index::Access::write);
    const index::Run logged(store.db(), "uninstall");
    setup::remove_blocks(store, blocks);
  }
  if (owners.empty() && is_file(places.store_file())) release_store();
  if (!arguments.json()) {
    changes ? say("Uninstalled. Your memories stay in {}.", places.data.string()) : say("Nothing was installed.");
  }
  return Exit::done;
}

const Registration uninstall_command([] {
  return Command{"uninstall",
                 Group::set_up,
                 "Take out what `cm install` added",
                 "cm uninstall\ncm uninstall codex schedule --yes",
                 {{"[PART...]", "Only these: an agent's name, schedule, git-hook or decisions"},
                  {"--yes", "Ask nothing"},
                  {"--dry-run", "Show the diff of each file and change nothing"},
                  {"--blocks", "Also take the published blocks out of your instruction files"}},
                 uninstall_main};
});

}  // namespace
}  // namespace cm::cli
