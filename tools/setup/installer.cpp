#include "tools/setup/installer.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/programs.h"
#include "base/resources.h"
#include "stages/publish/snapshot.h"
#include "stages/publish/target.h"
#include "tools/setup/agents.h"
#include "tools/setup/part.h"

namespace cm::setup {
namespace {

Path receipt_file(const Places& places) {
  return places.data / "installed.json";
}

Json to_json(const Part& part) {
  return Json::object({{"kind", name_of(part.kind)},
                       {"owner", part.owner},
                       {"what", part.what},
                       {"file", part.file.native()},
                       {"found", part.found}});
}

Part decisions_part(const Path& checkout) {
  return {.owner = "decisions",
          .what = "decisions.log protocol",
          .file = checkout / agents::lead_agent().writing.rules_folder / "cm-decisions.md",
          .text = std::string(built_in_resource("data/install/decisions.md"))};
}

Strings missing_folders_above(const Path& file) {
  Strings folders;
  for (Path folder = file.parent_path(); !folder.empty() && !is_folder(folder); folder = folder.parent_path()) {
    folders.push_back(folder);
  }
  return folders;
}

void swap_or_fail(const Path& file, const Content& before, const Content& after) {
  if (!swap_file(file, before, after)) fail("{} changed just now; run the command again", file.string());
}

void write_git_hook(const Step& step) {
  const Path& hook = step.part.file;
  const Path aside = set_aside_name(hook);
  if (!step.removes && must_set_aside(hook)) {
    if (is_taken(aside)) fail("cannot move {} aside: {} exists", hook.string(), aside.string());
    fs::rename(hook, aside);
    swap_or_fail(hook, std::nullopt, step.after);
  } else {
    swap_or_fail(hook, step.before, step.after);
  }
  if (!step.removes) fs::permissions(hook, fs::perms::owner_exec, fs::perm_options::add);
  if (!step.after && is_taken(aside)) fs::rename(aside, hook);
}

}  // namespace

Installer::Installer(const Places& places, const Settings& settings) : places_(places), schedule_(places, settings) {
  const Path file = receipt_file(places);
  const Json receipt = Json::parse(read_if_exists(file).value_or("{}"), file.string());
  made_folders_ = receipt["folders"].texts();
  for (const Json& part : receipt["parts"].items()) {
    const auto kind = from_name<PartKind>(part["kind"].text());
    if (!kind) fail("{} was written by a newer cm: upgrade cm", file.string());
    installed_.push_back({.kind = *kind,
                          .owner = part["owner"].text(),
                          .what = part["what"].text(),
                          .file = part["file"].text(),
                          .found = part["found"]});
  }
}

Content Installer::read(const Part& part) const {
  return part.kind == PartKind::crontab ? schedule_.read_crontab() : read_if_exists(part.file);
}

Step Installer::adding(Part part) const {
  const Content before = read(part);
  const std::string after = with_part(part, before);
  const auto known = std::ranges::find(installed_, part.file, &Part::file);
  part.found = known == installed_.end() ? describe_found(part, before) : known->found;
  return {std::move(part), false, before, after};
}

Step Installer::removing(Part part) const {
  if (const auto known = std::ranges::find(installed_, part.file, &Part::file); known != installed_.end()) {
    part.found = known->found;
  }
  const Content before = read(part);
  const Content after = without_part(part, before);
  return {std::move(part), true, before, after};
}

std::vector<Step> Installer::plan_install(const Wishes& wishes) const {
  std::vector<Step> steps;
  for (const auto& name : wishes.agents) {
    const agents::Agent& agent = *agents::find_agent(name);
    const bool left_to_plugin = uses_plugin(places_, agent);
    for (auto& part : agent_parts(places_, agent)) steps.push_back(left_to_plugin ? removing(part) : adding(part));
  }
  if (!wishes.scheduler.empty()) {
    const std::vector<Part> wanted = schedule_.parts(wishes.scheduler);
    for (const auto& part : installed_) {
      const bool stays = std::ranges::find(wanted, part.file, &Part::file) != wanted.end();
      if (Schedule::is_scheduler(part.owner) && !stays) steps.push_back(removing(part));
    }
    for (const auto& part : wanted) steps.push_back(adding(part));
  }
  if (!wishes.git_hook_in.empty()) {
    steps.push_back(adding(git_hook_part(wishes.git_hook_in, hook_call() + " post-commit")));
  }
  if (!wishes.decisions_in.empty()) steps.push_back(adding(decisions_part(wishes.decisions_in)));
  return steps;
}

std::vector<Step> Installer::plan_uninstall(const Strings& owners) const {
  std::vector<Part> parts = installed_;
  // Our entries in an agent's settings can be told without a receipt, which goes when the store's folder is deleted.
  for (const auto& agent : agents::all_agents()) {
    for (const auto& part : agent_parts(places_, agent)) {
      const bool listed = std::ranges::find(installed_, part.file, &Part::file) != installed_.end();
      if (!listed && contains(read(part).value_or(""), "/cm-")) parts.push_back(part);
    }
  }
  std::vector<Step> steps;
  for (const auto& part : parts) {
    if (owners.empty() || contains(owners, part.owner)) steps.push_back(removing(part));
  }
  return steps;
}

void Installer::write(const Step& step) const {
  if (step.part.kind == PartKind::crontab) return schedule_.write_crontab(step.after);
  if (step.part.kind == PartKind::git_hook) return write_git_hook(step);
  swap_or_fail(step.part.file, step.before, step.after);
  // Agents go on to keep keys in these files, and keep the mode that they find.
  if (!step.before && step.part.kind != PartKind::own_file) {
    fs::permissions(step.part.file, fs::perms::owner_read | fs::perms::owner_write);
  }
}

void Installer::apply(const std::vector<Step>& steps) {
  std::set<std::string> to_start;
  for (const Step& step : steps) {
    const Part& part = step.part;
    const bool schedules = Schedule::is_scheduler(part.owner);
    std::erase_if(installed_, [&](const Part& other) { return other.file == part.file; });
    // The receipt is written before an addition and after a removal, so that a killed run leaves nothing unlisted.
    if (!step.removes) {
      installed_.push_back(part);
      for (const auto& folder : missing_folders_above(part.file)) made_folders_.push_back(folder);
      save_receipt();
      if (schedules && (step.changes() || !schedule_.is_running(part.owner))) to_start.insert(part.owner);
    } else if (schedules) {
      schedule_.stop(part.owner);
    }
    if (step.changes()) write(step);
    if (step.removes) save_receipt();
  }
  for (const auto& scheduler : to_start) schedule_.start(scheduler);

  std::ranges::sort(made_folders_, std::greater());  // the deepest first
  std::erase_if(made_folders_, [](const std::string& folder) {
    std::error_code still_in_use;
    return !is_folder(folder) || (!fs::is_symlink(folder) && fs::remove(folder, still_in_use));
  });
  save_receipt();
}

void Installer::save_receipt() const {
  if (installed_.empty()) {
    fs::remove(receipt_file(places_));
    return;
  }
  make_private_folder(places_.data);
  const Json parts = Json::array_of(installed_, [](const Part& part) { return to_json(part); });
  write_file(receipt_file(places_), Json::object({{"parts", parts}, {"folders", made_folders_}}).dump(2) + "\n");
}

std::string Installer::installed_scheduler() const {
  const auto part = std::ranges::find_if(installed_, Schedule::is_scheduler, &Part::owner);
  return part == installed_.end() ? "" : part->owner;
}

std::vector<index::FileChange> plan_block_removal(index::Store& store) {
  std::vector<publish::Snapshot> snapshots = publish::snapshots_of(store.db(), {});
  for (const auto& location : index::enrolled_locations(store.db())) {
    if (!is_folder(location.checkout)) continue;
    const publish::Targets targets = publish::choose_targets(store, location);
    for (auto& snapshot : publish::snapshots_of(store.db(), location.checkout)) {
      if (!targets.is_shared() || snapshot.file != targets.team) snapshots.push_back(std::move(snapshot));
    }
  }
  std::vector<index::FileChange> changes;
  for (const auto& snapshot : snapshots) {
    const auto before = read_if_exists(snapshot.file);
    if (!before || !text::find_block(snapshot.file, *before)) continue;
    const std::string rest = text::with_block(snapshot.file, *before, std::nullopt);
    const bool only_ours = snapshot.preamble && trim(rest) == trim(*snapshot.preamble);
    changes.push_back({snapshot.file, before, only_ours ? std::nullopt : std::optional(rest)});
  }
  return changes;
}

void remove_blocks(index::Store& store, const std::vector<index::FileChange>& changes) {
  for (const auto& change : changes) {
    swap_or_fail(change.file, change.before, change.after);
    index::log_file_change(store.db(), change);
  }
}

}  // namespace cm::setup
