#include "stages/publish/target.h"

#include "agents/agent.h"
#include "base/error.h"
#include "text/block.h"

namespace cm::publish {
namespace {

// Whether a file has words of its own, beside our block. An empty one does not count for Claude Code either.
bool is_hand_written(const Path& file) {
  if (!is_file(file)) return false;
  const std::string bytes = read_file(file);
  return !trim(without_bom(text::try_find_block(bytes) ? text::with_block(file, bytes, std::nullopt) : bytes)).empty();
}

bool is_instruction_file(const Places& places, const Path& root, const Path& file) {
  for (const auto& agent : agents::all_agents()) {
    if (agent.loading.in_folder == nullptr) continue;
    for (const auto& [path, reason] :
         agent.loading.in_folder({places, root, root}, root, agents::LoadReason::project)) {
      const bool is_rule = reason == agents::LoadReason::rule;
      if (is_rule ? file.extension() == ".md" && is_within(file, path) : file.filename() == path.filename())
        return true;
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
  const auto own = file_of(store.settings.text("publish.target"));
  const auto named = file_of(store.settings.for_project(location.checkout).text("publish.target"));
  if (!named || named == own) return named;
  require_writable_place(store, location, *named);
  if (is_instruction_file(store.places, location.checkout, real_path(*named))) return named;
  warn(fmt::format("{}: publish.target is ignored: {} is no instruction file",
                   project_settings_file(location.checkout).string(), real_path(*named).string()));
  return own;
}

}  // namespace

Targets choose_targets(index::Store& store, const index::Location& location, Policy& policy) {
  const agents::Writing& writing = agents::lead_agent().writing;
  const auto usual = writing.choose(location.checkout, is_hand_written);
  const auto named = named_target(store, location);
  const Path file = named.value_or(location.checkout / usual.shared);
  Targets targets{file, file, location.checkout / usual.personal, named ? "publish.target names it" : usual.why};
  for (const char* name : {"cm-memory.md", "cm-memory.local.md"}) {
    if (real_path(targets.spare) != real_path(file) && policy.may_go(index::Scope::project, targets.spare)) break;
    targets.spare = location.checkout / writing.rules_folder / name;
  }
  if (policy.may_go(index::Scope::project, file)) return targets;
  if (!policy.may_go(index::Scope::project, targets.spare)) {
    fail("git would share {}, so cm has no file for your own lines; have git ignore it",
         (location.checkout / usual.personal).string());
  }
  targets.personal = targets.spare;
  targets.why = fmt::format("other people may pull {}, so only team lines go there", file.filename().string());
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
