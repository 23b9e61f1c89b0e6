#include "stages/publish/target.h"

#include <algorithm>
#include <map>
#include <set>

#include "agents/context.h"
#include "base/error.h"
#include "index/memories.h"
#include "stages/publish/snapshot.h"
#include "text/block.h"
#include "text/decoding.h"
#include "text/markdown.h"

namespace cm::publish {
namespace {

using Files = std::vector<Path>;

bool holds_block(const Path& file) {
  return is_file(file) && text::try_find_block(read_file(file)).has_value();
}

std::string without_block(const Path& file) {
  if (!is_file(file)) return {};
  const std::string bytes = read_file(file);
  return text::try_find_block(bytes) ? text::with_block(file, bytes, std::nullopt) : bytes;
}

// Whether a file has words of its own, beside our block. An empty one does not count for an agent either.
bool is_hand_written(const Path& file) {
  return !trim(without_bom(without_block(file))).empty();
}

// Where links do not work, git checks one out as a file that holds the name of its target. Adding to that file would
// break the link for everyone else. Empty for any other file.
Path text_link_target(const Path& file) {
  const std::string name(trim(without_block(file)));
  if (name.find('\n') != std::string::npos) return {};
  const Path target = (file.parent_path() / name).lexically_normal();
  const bool looks_like_one = name.ends_with(".md") && !name.starts_with('@') && !contains(name, " ");
  return is_file(target) || looks_like_one ? target : Path();
}

Path through_text_link(const Path& file) {
  const Path target = text_link_target(file);
  return target.extension() == ".md" && is_file(target) ? target : file;
}

// Whether a block in it would be this project's, and no other's that the checkout holds.
bool may_hold_block(index::Store& store, const Path& root, const Path& file) {
  if (file.extension() != ".md" || !is_within(file, root)) return false;
  if (file.filename().native().starts_with("cm-") || is_within(file, root / index::topic_folder)) return false;
  for (Path folder = file.parent_path(); folder != root && folder.has_relative_path(); folder = folder.parent_path()) {
    std::error_code means_none;
    const auto enrolled = index::enrolled_locations(store.db());
    if (fs::exists(folder / ".git", means_none) || std::ranges::count(enrolled, folder, &index::Location::checkout) > 0)
      return false;
  }
  return true;
}

bool is_instruction_file(const Places& places, const Path& root, const Path& file) {
  if (file.extension() != ".md") return false;
  for (const auto& agent : agents::all_agents()) {
    if (agent.loading.in_folder == nullptr) continue;
    for (const auto& loadable : agent.loading.in_folder({places, root, root}, root, agents::LoadReason::project)) {
      const bool is_rule = loadable.reason == agents::LoadReason::rule;
      if (is_rule ? is_within(file, loadable.path) : file.filename() == loadable.path.filename()) return true;
    }
  }
  return false;
}

// A repository's own settings come from strangers, so they may name an instruction file and nothing else.
std::optional<Path> named_target(index::Store& store, const index::Location& location) {
  const auto file_of = [&](const std::string& name) {
    return name.empty() ? std::nullopt
                        : std::optional((location.checkout / store.places.expand(name)).lexically_normal());
  };
  auto own = file_of(store.settings.text("publish.target"));
  auto named = file_of(store.settings.for_project(location.checkout).text("publish.target"));
  if (!named || named == own) return named;
  require_writable_place(store, location, *named);
  if (is_instruction_file(store.places, location.checkout, real_path(*named))) return named;
  warn(fmt::format("{}: publish.target is ignored: {} is no instruction file",
                   project_settings_file(location.checkout).string(), real_path(*named).string()));
  return own;
}

// It goes by the repository's files alone, so that colleagues with other agents choose the same.
Path usual_file(index::Store& store, const Path& root) {
  Files files;
  for (const auto& name : agents::lead_agent().writing.main_files) files.push_back(root / name);
  std::erase_if(files, [](const Path& file) { return !text_link_target(through_text_link(file)).empty(); });
  if (files.empty()) return root / agents::lead_agent().writing.private_files.front();
  const auto written = std::ranges::find_if(files, is_hand_written);
  Path file = through_text_link(written == files.end() ? files.front() : *written);
  if (holds_block(file)) return file;
  for (const auto& import : text::imports_of(without_block(file))) {
    Path imported = agents::import_path(store.places, file, import.target);
    if (may_hold_block(store, root, imported) && holds_block(imported)) return imported;
  }
  return file;
}

// Tries sets of files on the model of what agents load.
class Planner {
 public:
  // A new file goes where people look for it, in the root.
  Planner(index::Store& store, const index::Location& location)
      : db_(store.db()),
        launch_(agents::launch_in(store, location)),
        used_(agents::agents_in_use(store.db(), location.project.id)) {
    const Path& root = location.checkout;
    for (const auto& agent : agents::all_agents()) {
      for (const auto& name : agent.writing.main_files) {
        if (!Path(name).has_parent_path() || is_file(root / name)) consider(root / name);
      }
    }
    for (const agents::Agent* agent : used_) {
      if (agents::is_hooked(store.places, *agent)) hooked_.insert(agent);
      for (const auto& found : agents::files_loaded_by(*agent, launch_)) {
        // A person may have moved the block, with their own words, to an import or a rule.
        const bool may_serve =
            found.reason == agents::LoadReason::project || (!found.on_demand && text::mentions_block(found.content));
        if (may_serve && !is_private(found.file) && may_hold_block(store, root, found.file)) consider(found.file);
      }
    }
    for (const auto& agent : agents::all_agents()) {
      for (const auto& name : agent.writing.private_files) consider(root / name);
    }
  }

  const Files& candidates() const { return candidates_; }
  const std::vector<const agents::Agent*>& used() const { return used_; }

  // For the team's file, which has a block whatever is chosen here.
  void keep_block_in(const Path& file) { take_for_granted(file, "- A line of the team's."); }
  // For the files of the enclosing checkout.
  void inherit(const Files& files) {
    for (const Path& file : files) take_for_granted(file, trial_line);
  }

  // Those of the agents in use that load the block of `file`, with blocks in `others` too.
  Strings readers_of(const Path& file, const Files& others) const {
    agents::Launch launch = with_blocks_in(others);
    suppose(launch, file, "- The line to look for.");
    Strings names;
    for (const agents::Agent* agent : used_) {
      if (copies_in(agents::files_loaded_by(*agent, launch), "The line to look for") > 0) names.push_back(agent->name);
    }
    return names;
  }

  // Whether an agent would then lose a file that it has with blocks in `before`.
  bool hides(const Files& before, const Files& after) const {
    const auto loses = [&](const agents::Agent* agent) {
      std::set<std::string> kept;
      for (const auto& found : loaded_by(agent, after)) kept.insert(launch_.real(found.file));
      return std::ranges::any_of(loaded_by(agent, before), [&](const auto& found) {
        return !kept.contains(launch_.real(found.file)) && !trim(found.content).empty();
      });
    };
    // A copy that is skipped is not lost, and agents that skip copies hide nothing else.
    return loses(&agents::lead_agent()) || std::ranges::any_of(used_, [&](const agents::Agent* agent) {
             return !agent->loading.skips_copies && agent != &agents::lead_agent() && loses(agent);
           });
  }

  // No set does better for the agents; of those as good, it is the smallest and the least of a change.
  Files best_of(const Files& usable) const {
    std::vector<Files> sets{{}};
    Files best;
    auto best_rank = rank_of(best);
    do {
      std::vector<Files> larger;
      for (const Files& set : sets) {
        auto next = set.empty() ? usable.begin() : std::ranges::find(usable, set.back()) + 1;
        for (; next != usable.end(); ++next) {
          Files tried = set;
          tried.push_back(*next);
          const auto rank = rank_of(tried);
          if (rank < best_rank && !hides({}, tried)) std::tie(best, best_rank) = std::tie(tried, rank);
          if (tried.size() < most_files) larger.push_back(std::move(tried));
        }
      }
      sets = std::move(larger);
    } while (!sets.empty() && std::get<0>(best_rank) > 0);
    return best;
  }

  bool reaches_anyone(const Files& files) const {
    return std::ranges::any_of(
        used_, [&](const agents::Agent* agent) { return copies_in(loaded_by(agent, files), trial_line) > 0; });
  }

 private:
  static constexpr std::string_view trial_line = "- A line on trial.";
  static constexpr size_t most_files = 3;

  bool is_private(const Path& file) const {
    return std::ranges::any_of(agents::all_agents(), [&](const agents::Agent& agent) {
      return contains(agent.writing.private_files, file.lexically_relative(launch_.checkout).native());
    });
  }

  // Plans start from the files as they would be without us. Even an empty one may hide another.
  void consider(const Path& file) {
    if (launch_.supposed.contains(launch_.real(file))) return;
    candidates_.push_back(file);
    const bool stays = is_file(file) && (!holds_block(file) || is_hand_written(file) ||
                                         !snapshot_of(db_, launch_.checkout, file).preamble);
    launch_.supposed[launch_.real(file)] = stays ? std::optional(without_block(file)) : std::nullopt;
  }

  static void suppose(agents::Launch& launch, const Path& file, std::string_view line) {
    // One that is no text is refused by name when it is written, which tells more than going round it.
    const std::string bytes = without_block(file);
    launch.supposed[launch.real(file)] = fmt::format("{}\n{}\n", text::is_editable_text(bytes) ? bytes : "", line);
  }

  agents::Launch with_blocks_in(const Files& files) const {
    agents::Launch launch = launch_;
    for (const Path& file : files) suppose(launch, file, trial_line);
    return launch;
  }

  void take_for_granted(const Path& file, std::string_view line) {
    suppose(launch_, file, line);
    trials_.clear();
  }

  const std::vector<agents::InstructionFile>& loaded_by(const agents::Agent* agent, const Files& with_blocks) const {
    const auto [trial, is_new] = trials_.try_emplace({agent, with_blocks});
    if (is_new) trial->second = agents::files_loaded_by(*agent, with_blocks_in(with_blocks));
    return trial->second;
  }

  static int copies_in(const std::vector<agents::InstructionFile>& files, std::string_view line) {
    int copies = 0;
    for (const auto& file : files) {
      if (!file.on_demand && contains(file.loaded_text(), line)) copies += file.is_repeated ? 2 : 1;
    }
    return copies;
  }

  // Lower is better. A hook is worse than a file, since it may not be trusted yet; twice is worse, and never the worst.
  std::tuple<int, size_t, std::ptrdiff_t, std::ptrdiff_t, std::ptrdiff_t> rank_of(const Files& files) const {
    int harm = 0;
    for (const agents::Agent* agent : used_) {
      const int copies = copies_in(loaded_by(agent, files), trial_line);
      harm += copies == 1 ? 0 : copies > 1 ? 10 : hooked_.contains(agent) ? 1 : 100;
    }
    // One file is as good as none, or a working tree would lose a block that is checked in.
    return {harm, std::max<size_t>(files.size(), 1),
            std::ranges::count_if(files, [&](const Path& file) { return is_private(file); }),
            -std::ranges::count_if(files, is_hand_written), -std::ranges::count_if(files, holds_block)};
  }

  index::Database& db_;
  agents::Launch launch_;
  std::vector<const agents::Agent*> used_;
  std::set<const agents::Agent*> hooked_;
  Files candidates_;  // in order of preference
  mutable std::map<std::pair<const agents::Agent*, Files>, std::vector<agents::InstructionFile>> trials_;
};

// The first that git ignores and that takes nothing away from an agent, or else the first that git ignores.
Path spare_file(const Planner& planner, Policy& policy, const Path& root, const Path& usual, const Files& own) {
  Files files;
  for (const auto& name : agents::lead_agent().writing.private_files) {
    const Path file = root / name;
    if (real_path(file) == real_path(usual) || !policy.may_go(index::Scope::project, file)) continue;
    Files with = own;
    with.push_back(file);
    if (!planner.hides(own, with)) return root / name;
    files.push_back(file);
  }
  return files.empty() ? root / agents::lead_agent().writing.private_files.front() : files.front();
}

// Of the first working tree, if this one lies inside it and cm writes to both.
Files enclosing_targets(index::Store& store, const index::Location& location) {
  const Path root = agents::launch_in(store, location).enclosing_checkout();
  for (const auto& other : root.empty() ? std::vector<index::Location>() : index::enrolled_locations(store.db())) {
    if (other.checkout == root && other.project.id == location.project.id) return choose_targets(store, other).own;
  }
  return {};
}

std::string why_chosen(const Targets& targets, const Planner& planner, const Path& root, const Path& usual) {
  const auto name_of_file = [&](const Path& file) { return file.lexically_relative(root).string(); };
  if (targets.own.empty()) return "agents load it in this working tree too";
  Strings others;
  for (size_t at = 1; at < targets.own.size(); ++at) others.push_back(name_of_file(targets.own[at]));
  const std::string also = others.empty() ? "" : fmt::format("; other agents get them from {}", join(others, " and "));
  if (targets.is_shared())
    return fmt::format("other people may pull {}, so only team lines go there{}", name_of_file(usual), also);
  const Path first = root / agents::lead_agent().writing.main_files.front();
  if (targets.personal == usual && is_file(usual)) {
    const bool would_hide = !is_file(first) && usual.parent_path() == root && planner.hides({}, {first});
    return would_hide
               ? fmt::format("a new {} would hide the project's {}{}", name_of_file(first), name_of_file(usual), also)
               : fmt::format("the project has {}{}", name_of_file(usual), also);
  }
  Strings titles;
  for (const auto& name : targets.readers.at(targets.personal)) titles.push_back(agents::find_agent(name)->title);
  return titles.empty() ? "the hooks supply it from there"
                        : fmt::format("{} will load it{}", join(titles, " and "), also);
}

}  // namespace

Targets choose_targets(index::Store& store, const index::Location& location, Policy& policy) {
  const Path& root = location.checkout;
  const auto named = named_target(store, location);
  const Path usual = named ? through_text_link(*named) : usual_file(store, root);
  const bool is_for_team = !policy.may_go(index::Scope::project, usual);
  Planner planner(store, location);
  if (is_for_team && has_team_lines(store, location)) planner.keep_block_in(usual);
  const Files inherited = enclosing_targets(store, location);

  Targets targets{.serves_several = planner.used().size() > 1};
  const bool is_named = named && !is_for_team;
  Files usable = is_named ? Files() : planner.candidates();
  std::erase_if(usable, [&](const Path& file) {
    return !text_link_target(file).empty() || !planner.reaches_anyone({file}) ||
           !policy.may_go(index::Scope::project, file);
  });
  planner.inherit(inherited);
  targets.own = is_named ? Files{usual} : planner.best_of(usable);
  targets.spare = spare_file(planner, policy, root, usual, targets.own);
  // The hooks supply what a block holds, so there must be one.
  if (targets.own.empty() && !planner.reaches_anyone({})) targets.own = {is_for_team ? targets.spare : usual};
  if (!targets.own.empty() && !policy.may_go(index::Scope::project, targets.own.front()))
    fail("git would share {}, so cm has no file for your own lines; have git ignore it", targets.spare.string());
  targets.personal = targets.own.empty() ? inherited.front() : targets.own.front();
  targets.team = is_for_team ? usual : targets.personal;

  Files written = targets.own;
  written.insert(written.end(), {targets.team, targets.spare});
  for (const Path& file : written) targets.readers[file] = planner.readers_of(file, targets.own);
  // In a shared repository, one that is in nobody's way here may be where a colleague wants it.
  for (const Path& file : planner.candidates()) {
    const auto is_same = [&](const Path& other) { return real_path(other) == real_path(file); };
    if (std::ranges::none_of(written, is_same) && is_within(real_path(file), root) && holds_block(file) &&
        (!is_for_team || !planner.readers_of(file, {}).empty()))
      targets.former.push_back(file);
  }
  targets.why = is_named ? "publish.target names it" : why_chosen(targets, planner, root, usual);
  return targets;
}

Targets choose_targets(index::Store& store, const index::Location& location) {
  Policy policy(store, location);
  return choose_targets(store, location, policy);
}

Path global_file(const Places& places) {
  return agents::lead_agent().home(places) / agents::lead_agent().writing.user_file;
}

}  // namespace cm::publish
