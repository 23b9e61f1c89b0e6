#include "agents/instructions.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "base/error.h"
#include "base/resources.h"
#include "text/decoding.h"
#include "text/front_matter.h"
#include "text/markdown.h"

namespace cm::agents {
namespace {

constexpr size_t most_folders = 5000;
constexpr std::int64_t largest_file = std::int64_t{4} << 20U;

std::vector<fs::directory_entry> entries_of(const Path& folder) {
  std::vector<fs::directory_entry> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    entries.push_back(*entry);
  }
  std::sort(entries.begin(), entries.end());
  return entries;
}

std::string first_lines(const std::string& text, size_t count) {
  size_t end = 0;
  for (size_t line = 0; line < count; ++line) {
    end = text.find('\n', end);
    if (end++ == std::string::npos) return text;
  }
  return text.substr(0, end);
}

// The folders below the root that may hold instructions. Nearest first, so that a vast tree loses only its deepest
// folders. A repository inside is another project.
std::vector<Path> child_folders(const Path& checkout) {
  const Strings skipped = list_resource("data/gate/skipped_folders.txt");
  std::vector<Path> children;
  std::deque<Path> waiting{checkout};
  for (size_t visited = 0; !waiting.empty() && visited < most_folders; ++visited, waiting.pop_front()) {
    const auto entries = entries_of(waiting.front());
    const auto holds = [&](auto matches) {
      return std::ranges::any_of(entries, [&](const auto& entry) { return matches(entry.path().native()); });
    };
    if (visited > 0) {
      if (holds([](const auto& name) { return name.ends_with("/.git") || name.ends_with("/CACHEDIR.TAG"); })) continue;
      if (holds([](const auto& name) { return name.ends_with(".md") || name[name.rfind('/') + 1] == '.'; })) {
        children.push_back(waiting.front());
      }
    }
    for (const auto& entry : entries) {
      const std::string name = entry.path().filename();
      std::error_code error;
      if (name.starts_with('.') || entry.is_symlink(error) || !entry.is_directory(error)) continue;
      if (!contains(skipped, name)) waiting.push_back(entry.path());
    }
  }
  return children;
}

class Finder {
 public:
  Finder(std::span<const Agent> agents, const Launch& launch) : agents_(agents), launch_(launch) {}

  // The files of `others` are loaded on demand.
  std::vector<InstructionFile> find(const std::vector<Path>& others) {
    for (const Agent& agent : agents_) {
      if (agent.loading.everywhere != nullptr) add_all(agent, agent.loading.everywhere(launch_), false);
    }
    Path folder;
    for (const auto& part : launch_.folder) {
      folder /= part;
      const LoadReason inside = folder == launch_.checkout ? LoadReason::project : LoadReason::child;
      add_folder(folder, is_within(folder, launch_.checkout) ? inside : LoadReason::parent, false);
    }
    for (const Path& other : others) add_folder(other, LoadReason::child, true);
    for (const Agent& agent : agents_) {
      const Loading& loading = agent.loading;
      if (loading.memory_folder == nullptr) continue;
      add(agent,
          {loading.memory_folder(launch_.places, launch_.checkout) / loading.memory_file, LoadReason::auto_memory});
    }
    return std::move(files_);
  }

  Strings problems;

 private:
  void add_folder(const Path& folder, LoadReason where, bool later) {
    for (const Agent& agent : agents_) {
      if (agent.loading.in_folder != nullptr) add_all(agent, agent.loading.in_folder(launch_, folder, where), later);
    }
  }

  void add_all(const Agent& agent, const std::vector<Loadable>& loadables, bool later) {
    for (const auto& [path, reason] : loadables) {
      reason == LoadReason::rule ? add_rules(agent, path, later) : add(agent, {path, reason, {}, later});
    }
  }

  void add_rules(const Agent& agent, const Path& folder, bool later) {
    if (!is_folder(folder) || !rule_folders_.emplace(real_path(folder), agent.name).second) return;
    for (const auto& entry : entries_of(folder)) {
      if (entry.path().extension() == ".md") add(agent, {entry.path(), LoadReason::rule, {}, later});
      add_rules(agent, entry.path(), later);
    }
  }

  bool read(const Agent& agent, InstructionFile& found) {
    try {
      if (stamp_of(found.file).value_or(FileStamp{}).size > largest_file) {
        fail("{} is over {} MB, too large for instructions", found.file.string(), largest_file >> 20U);
      }
      found.content = text::decode(found.file, read_file(found.file));
    } catch (const Error& error) {
      problems.emplace_back(error.what());
      return false;
    }
    if (found.reason == LoadReason::auto_memory) found.content = first_lines(found.content, agent.loading.memory_lines);
    if (found.reason == LoadReason::rule && is_bound_to_paths(found.content)) found.on_demand = true;
    return true;
  }

  // How much of the file the agent has room for.
  size_t take_room(const Agent& agent, const InstructionFile& found, size_t size) {
    if (found.reason != LoadReason::project && found.reason != LoadReason::child) return std::string::npos;
    size_t& room = room_.try_emplace(agent.name, agent.loading.project_bytes).first->second;
    const size_t cut = size > room ? room : std::string::npos;
    if (!found.on_demand) room -= std::min(room, size);
    return cut;
  }

  // A file is followed again when reached by a shorter chain, which may lead further.
  void add(const Agent& agent, InstructionFile found) {
    if (!is_file(found.file)) return;
    const Path real = real_path(found.file);
    const auto [chain, is_first] = shortest_chain_.try_emplace({real, agent.name}, found.depth);
    if (!is_first && chain->second <= found.depth) return;
    chain->second = found.depth;

    if (!index_of_.contains(real)) {
      if (!read(agent, found)) return;
      found.cut_at = 0;
      index_of_[real] = files_.size();
      files_.push_back(found);
    }
    InstructionFile& kept = files_[index_of_[real]];
    if (!contains(kept.agents, agent.name)) kept.agents.push_back(agent.name);
    kept.cut_at = std::max(kept.cut_at, take_room(agent, found, kept.content.size()));
    if (found.reason == LoadReason::auto_memory || found.depth == agent.loading.deepest_import) return;
    for (const auto& import : text::imports_of(kept.content)) {
      add(agent, {import_path(launch_.places, real, import.target),
                  LoadReason::imported,
                  {},
                  found.on_demand,
                  found.file,
                  import.line,
                  found.depth + 1});
    }
  }

  std::span<const Agent> agents_;
  const Launch& launch_;
  std::vector<InstructionFile> files_;
  std::map<Path, size_t> index_of_;
  std::map<std::pair<Path, std::string>, int> shortest_chain_;
  std::set<std::pair<Path, std::string>> rule_folders_;
  std::map<std::string, size_t> room_;
};

}  // namespace

int InstructionFile::deepest_import() const {
  int deepest = 0;
  for (const auto& name : agents) {
    const Agent* agent = find_agent(name);
    deepest = std::max(deepest, (agent != nullptr ? *agent : lead_agent()).loading.deepest_import);
  }
  return deepest;
}

std::vector<InstructionFile> instruction_files(const index::Store& store, const index::Location& location) {
  const Launch launch{store.places, location.checkout, location.checkout, chosen_managed_file(store)};
  Finder finder(all_agents(), launch);
  std::vector<InstructionFile> files = finder.find(child_folders(location.checkout));
  for (const auto& problem : finder.problems) warn(problem + "; the gate goes on without it");
  return files;
}

std::vector<InstructionFile> files_loaded_by(const Agent& agent, const Launch& launch) {
  return Finder({&agent, 1}, launch).find({});
}

Path chosen_managed_file(const index::Store& store) {
  return store.places.expand(store.settings.text("gate.managed_instructions"));
}

bool has_text(const Path& file) {
  const auto size = is_file(file) ? stamp_of(file).value_or(FileStamp{}).size : 0;
  try {
    return size > largest_file || (size > 0 && !trim(without_bom(read_file(file))).empty());
  } catch (const Error&) {
    return true;  // the Finder names it
  }
}

bool is_bound_to_paths(std::string_view rule) {
  return text::parse_front_matter(rule).fields.contains("paths");
}

std::string binding_to_paths(const Strings& globs) {
  std::string text = "---\npaths:\n";
  for (const auto& glob : globs) text += fmt::format("  - {}\n", Json(glob).dump());
  return text + "---\n";
}

Path import_path(const Places& places, const Path& file, std::string_view target) {
  return (file.parent_path() / (target.starts_with('~') ? places.expand(target) : Path(target))).lexically_normal();
}

}  // namespace cm::agents
