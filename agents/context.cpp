#include "agents/context.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/hash.h"
#include "base/unicode.h"
#include "index/sources.h"
#include "text/block.h"
#include "text/decoding.h"

namespace cm::agents {
namespace {

constexpr Time in_use_for = 30 * one_day;

std::string source_of(const InstructionFile& file) {
  switch (file.reason) {
    case LoadReason::managed:
      return "an administrator's file";
    case LoadReason::user:
      return "your file for all projects";
    case LoadReason::parent:
      return "in a folder above the project";
    case LoadReason::local:
      return "your file for this project";
    case LoadReason::rule:
      return "a rule";
    case LoadReason::child:
      return "in a folder on the way to this one";
    case LoadReason::imported:
      return fmt::format("imported by {}:{}", file.imported_by.filename().string(), file.import_line);
    case LoadReason::named:
      return "its settings name it";
    case LoadReason::auto_memory:
      return "the agent's own notes";
    case LoadReason::project:
      break;
  }
  return "the project's file";
}

std::string why_loaded(const InstructionFile& file) {
  if (file.on_demand) return "only for work in " + join(file.paths, ", ");
  if (file.cut_at == 0) return "the files before it leave no room";
  std::string why = source_of(file);
  if (file.cut_at < file.content.size()) why += fmt::format(", cut after {} bytes", file.cut_at);
  return why + (file.is_repeated ? ", and sent twice, as it is imported too" : "");
}

std::int64_t tokens_in(std::string_view content) {
  return estimate_tokens(replace_all(without_bom(content), "\r\n", "\n"));
}

std::string content_if_readable(const Path& file) {
  try {
    return text::decode(file, read_file(file));
  } catch (const Error&) {
    return {};  // its obstacle says why
  }
}

// Those that some agent loads, or would if nothing were in the way.
std::vector<InstructionFile> files_of_all(const std::vector<Loaded>& all) {
  std::vector<InstructionFile> files;
  for (const Loaded& loaded : all) {
    files.insert(files.end(), loaded.files.begin(), loaded.files.end());
    for (const Loadable& passed : loaded.passed_over)
      files.push_back({.file = passed.path, .content = content_if_readable(passed.path)});
  }
  return files;
}

}  // namespace

std::vector<const Agent*> agents_in_use(index::Database& db, index::RowId project) {
  std::map<std::string, Time> times = index::newest_source_time_by_kind(db, project);
  std::erase_if(times, [](const auto& pair) { return find_agent(pair.first) == nullptr; });
  if (times.empty()) return {&lead_agent()};
  Time latest = 0;
  for (const auto& [name, time] : times) latest = std::max(latest, std::min(time, now()));
  std::vector<const Agent*> used;
  for (const Agent& agent : all_agents()) {
    if (times.contains(agent.name) && times[agent.name] >= latest - in_use_for) used.push_back(&agent);
  }
  return used;
}

bool is_hooked(const Places& places, const Agent& agent) {
  if (agent.settings_files == nullptr) return false;
  const SettingsFiles files = agent.settings_files(places);
  if (files.is_plugin()) return is_file(files.hooks);
  const Json settings = json_settings(files.hooks);
  if (settings[agent.hooks.off_switch].boolean()) return false;
  const std::string at_start = settings["hooks"]["SessionStart"].dump();
  return contains(at_start, "cm-hook") || contains(at_start, "cm hook") ||
         (agent.hooks.has_plugin != nullptr && agent.hooks.has_plugin(settings));
}

KnownByHand::KnownByHand(index::Database& db, const Path& checkout)
    : agents_(index::load_state(db, "known_by_hand:" + checkout.string())) {}

void KnownByHand::save(index::Database& db, const Path& checkout, const std::map<std::string, Strings>& agents) {
  if (agents.empty() && KnownByHand(db, checkout).empty()) return;
  Json state = Json::object();
  for (const auto& [value, names] : agents) state.set(hash_hex(value), names);
  index::save_state(db, "known_by_hand:" + checkout.string(), state);
}

Strings KnownByHand::agents_with(std::string_view value) const {
  return agents_.is_null() ? Strings() : agents_[hash_hex(value)].texts();
}

std::vector<ContextRow> context_of(const index::Store& store, const index::Location& location,
                                   std::span<const Agent* const> agents, const Path& folder) {
  Launch launch = launch_in(store, location);
  if (is_within(folder, location.checkout)) launch.folder = folder;
  std::vector<const Agent*> everyone;
  for (const Agent& agent : all_agents()) everyone.push_back(&agent);
  const std::vector<Loaded> all = instruction_files_by_agent(everyone, launch);
  const std::vector<InstructionFile> known = files_of_all(all);

  std::vector<ContextRow> rows;
  for (const Loaded& loaded : all) {
    if (std::ranges::count(agents, loaded.agent) == 0) continue;
    const Agent& agent = *loaded.agent;
    const auto first = std::ssize(rows);
    std::set<Path> listed;
    for (const InstructionFile& file : loaded.files) {
      const bool is_loaded = !file.on_demand && file.cut_at > 0;
      listed.insert(real_path(file.file));
      rows.push_back({agent.name, file.file, is_loaded, why_loaded(file),
                      tokens_in(is_loaded ? file.loaded_text() : file.content)});
    }
    for (const InstructionFile& file : known) {
      if (!listed.insert(real_path(file.file)).second) continue;
      const auto passed = std::ranges::find(loaded.passed_over, file.file, &Loadable::path);
      std::string why = passed != loaded.passed_over.end() ? passed->obstacle : agent.title + " does not read it";
      if (text::mentions_block(file.content) && is_hooked(store.places, agent))
        why += "; the hook supplies what it lacks of the block";
      rows.push_back({agent.name, file.file, false, why, tokens_in(file.content)});
    }
    std::stable_partition(rows.begin() + first, rows.end(), [](const ContextRow& row) { return row.loaded; });
  }
  return rows;
}

Json to_json(const ContextRow& row) {
  return Json::object({{"agent", row.agent},
                       {"file", row.file.native()},
                       {"loaded", row.loaded},
                       {"why", row.why},
                       {"tokens", row.tokens}});
}

}  // namespace cm::agents
