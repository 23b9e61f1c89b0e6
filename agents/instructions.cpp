#include "agents/instructions.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "agents/context.h"
#include "base/error.h"
#include "base/git.h"
#include "base/resources.h"
#include "text/decoding.h"
#include "text/front_matter.h"
#include "text/markdown.h"

namespace cm::agents {
namespace {

constexpr size_t most_folders = 5000;
constexpr std::int64_t largest_file = std::int64_t{4} << 20U;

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

// Follows the parts of a glob down from `path`.
void match_below(const Launch& launch, const Path& path, std::span<const std::string> parts, std::set<Path>& found,
                 int& listings_left) {
  if (parts.empty()) {
    if (launch.has(path)) found.insert(path);
    return;
  }
  const std::string& part = parts.front();
  if (part.find_first_of("*?[{") == std::string::npos)
    return match_below(launch, path / part, parts.subspan(1), found, listings_left);
  std::set<Path> below;
  for (const auto& [file, text] : launch.supposed) {
    if (file != path && is_within(file, path)) below.insert(path / *file.lexically_relative(path).begin());
  }
  if ((below.empty() && !is_folder(path)) || --listings_left < 0) return;
  for (const auto& entry : entries_of(path)) below.insert(entry.path());
  static const Strings skipped = list_resource("data/gate/skipped_folders.txt");
  if (part == "**") match_below(launch, path, parts.subspan(1), found, listings_left);
  for (const Path& next : below) {
    if (part != "**") {
      if (fits_any({part}, next.filename())) match_below(launch, next, parts.subspan(1), found, listings_left);
    } else if (launch.has(next)) {
      if (parts.size() == 1) found.insert(next);
    } else if (next.filename() != ".git" && !contains(skipped, next.filename().native()) && real_path(next) == next) {
      match_below(launch, next, parts, found, listings_left);
    }
  }
}

Strings paths_of_rule(std::string_view rule) {
  Strings paths = text::parse_front_matter(rule).list({"paths", "applyto"});
  if (contains(paths, "**")) paths.clear();
  return paths;
}

class Finder {
 public:
  Finder(std::span<const Agent> agents, const Launch& launch) : agents_(agents), launch_(launch) {}

  // The files of `others` are loaded on demand.
  std::vector<InstructionFile> find(const std::vector<Path>& others) {
    for (const Agent& agent : agents_) {
      if (agent.loading.everywhere != nullptr) add_all(agent, agent.loading.everywhere(launch_), {});
    }
    in_project_ = true;
    Path folder;
    for (const auto& part : launch_.folder) {
      folder /= part;
      const LoadReason inside = folder == launch_.checkout ? LoadReason::project : LoadReason::child;
      add_folder(folder, is_within(folder, launch_.checkout) ? inside : LoadReason::parent, {});
    }
    for (const Agent& agent : agents_) {
      if (agent.loading.named != nullptr) add_all(agent, agent.loading.named(launch_), {});
    }
    for (const Path& other : others) {
      if (!is_within(launch_.folder, other))
        add_folder(other, LoadReason::child, {other.lexically_relative(launch_.checkout) / "**"});
    }
    for (const Agent& agent : agents_) {
      const Loading& loading = agent.loading;
      if (loading.memory_folder == nullptr) continue;
      add(agent,
          {loading.memory_folder(launch_.places, launch_.checkout) / loading.memory_file, LoadReason::auto_memory});
    }
    return std::move(files_);
  }

  Strings problems;
  std::vector<Loadable> passed_over;

 private:
  void add_folder(const Path& folder, LoadReason where, const Strings& paths) {
    for (const Agent& agent : agents_) {
      if (agent.loading.in_folder != nullptr) add_all(agent, agent.loading.in_folder(launch_, folder, where), paths);
    }
  }

  void add_all(const Agent& agent, const std::vector<Loadable>& loadables, const Strings& paths) {
    for (const Loadable& loadable : loadables) {
      if (!loadable.obstacle.empty()) {
        if (launch_.has(loadable.path)) passed_over.push_back(loadable);
      } else if (loadable.reason == LoadReason::rule) {
        add_rules(agent, loadable.path, loadable.rule_suffix, paths);
      } else {
        add(agent, {.file = loadable.path, .reason = loadable.reason, .paths = paths});
      }
    }
  }

  void add_rules(const Agent& agent, const Path& folder, std::string_view suffix, const Strings& paths) {
    for (const auto& [file, text] : launch_.supposed) {
      if (file.parent_path() == launch_.real(folder)) add(agent, {.file = file, .reason = LoadReason::rule});
    }
    if (!is_folder(folder) || !rule_folders_.emplace(launch_.real(folder), agent.name).second) return;
    for (const auto& entry : entries_of(folder)) {
      if (entry.path().native().ends_with(suffix))
        add(agent, {.file = entry.path(), .reason = LoadReason::rule, .paths = paths});
      add_rules(agent, entry.path(), suffix, paths);
    }
  }

  bool read(const Agent& agent, InstructionFile& found) {
    try {
      if (stamp_of(found.file).value_or(FileStamp{}).size > largest_file) {
        fail("{} is over {} MB, too large for instructions", found.file.string(), largest_file >> 20U);
      }
      const auto* supposed = launch_.supposed_text(found.file);
      found.content = text::decode(found.file, supposed != nullptr ? supposed->value_or("") : read_file(found.file));
    } catch (const Error& error) {
      problems.emplace_back(error.what());
      passed_over.push_back({found.file, found.reason, error.what()});
      return false;
    }
    if (found.reason == LoadReason::auto_memory) found.content = first_lines(found.content, agent.loading.memory_lines);
    return true;
  }

  // How much of the file the agent has room for.
  size_t take_room(const Agent& agent, const InstructionFile& found, size_t size) {
    const bool counts = found.reason == LoadReason::project || found.reason == LoadReason::child;
    if (!counts || agent.loading.project_bytes == nullptr) return std::string::npos;
    if (!room_.contains(agent.name)) room_[agent.name] = agent.loading.project_bytes(launch_.places);
    size_t& room = room_[agent.name];
    const size_t cut = size > room ? room : std::string::npos;
    if (!found.on_demand) room -= std::min(room, size);
    return cut;
  }

  bool is_excluded(const Agent& agent, const InstructionFile& found) {
    const bool is_forced = found.reason == LoadReason::managed || found.reason == LoadReason::auto_memory;
    if (is_forced || agent.loading.excluded == nullptr) return false;
    if (!excluded_) excluded_ = agent.loading.excluded(launch_);
    return fits_any(*excluded_, found.file);
  }

  // What all agents together may load is not narrowed by what a person could allow, or by chance.
  bool passes_over(const Agent& agent, const InstructionFile& found) {
    if (agents_.size() > 1) return false;
    std::string obstacle;
    if (found.depth > 0 && in_project_ && agent.loading.import_obstacle != nullptr)
      obstacle = agent.loading.import_obstacle(launch_, launch_.real(found.file));
    if (is_excluded(agent, found)) obstacle = "its settings exclude it";
    const auto same = std::ranges::find(files_, found.content, &InstructionFile::content);
    if (found.depth == 0 && agent.loading.skips_copies && same != files_.end() && same->depth == 0)
      obstacle = fmt::format("{} has the same text", same->file.filename().string());
    if (!obstacle.empty()) passed_over.push_back({found.file, found.reason, obstacle});
    return !obstacle.empty();
  }

  void add(const Agent& agent, InstructionFile found) {
    if (!launch_.has(found.file)) return;
    const Path& real = launch_.real(found.file);
    const bool is_new = !index_of_.contains(real);
    if (is_new) {
      if (!read(agent, found) || passes_over(agent, found)) return;
      index_of_[real] = files_.size();
      files_.push_back(found);
      files_.back().cut_at = 0;
    }
    InstructionFile& kept = files_[index_of_[real]];
    if (found.reason == LoadReason::rule && is_bound_to_paths(kept.content)) found.paths = paths_of_rule(kept.content);
    found.on_demand = !found.paths.empty();
    const bool comes_sooner = kept.on_demand && !found.on_demand;

    // A file is followed again when reached sooner, or by a shorter chain, which may lead further.
    const auto [chain, is_first] = shortest_chain_.try_emplace({real, agent.name}, found.depth);
    if (!is_first && !comes_sooner && !found.on_demand && found.depth + chain->second > 0)
      kept.is_repeated = kept.is_repeated || agent.loading.repeats_imports;
    if (!is_first && !comes_sooner && chain->second <= found.depth) return;
    chain->second = found.depth;
    if (is_new || comes_sooner) std::tie(kept.on_demand, kept.paths) = std::tie(found.on_demand, found.paths);
    add_once(kept.agents, agent.name);
    kept.cut_at = std::max(kept.cut_at, take_room(agent, found, kept.content.size()));
    if (found.reason == LoadReason::auto_memory || found.depth == agent.loading.deepest_import) return;
    for (const auto& import : text::imports_of(kept.content)) {
      add(agent, {.file = import_path(launch_.places, real, import.target),
                  .reason = LoadReason::imported,
                  .imported_by = found.file,
                  .import_line = import.line,
                  .depth = found.depth + 1,
                  .paths = found.paths});
    }
  }

  std::span<const Agent> agents_;
  const Launch& launch_;
  bool in_project_ = false;  // past the user's own files
  std::optional<Strings> excluded_;
  std::vector<InstructionFile> files_;
  std::map<Path, size_t> index_of_;
  std::map<std::pair<Path, std::string>, int> shortest_chain_;
  std::set<std::pair<Path, std::string>> rule_folders_;
  std::map<std::string, size_t> room_;
};

void warn_of(const std::set<std::string>& problems) {
  for (const auto& problem : problems) warn(problem + "; the gate goes on without it");
}

}  // namespace

const Path& Launch::real(const Path& file) const {
  Path& known = (*real_paths)[file.native()];
  if (known.empty()) known = real_path(file);
  return known;
}

const std::optional<std::string>* Launch::supposed_text(const Path& file) const {
  const auto found = supposed.empty() ? supposed.end() : supposed.find(real(file));
  return found == supposed.end() ? nullptr : &found->second;
}

bool Launch::has(const Path& file) const {
  const auto* text = supposed_text(file);
  return text != nullptr ? text->has_value() : is_file(file);
}

bool Launch::has_text(const Path& file) const {
  if (const auto* text = supposed_text(file)) return !trim(without_bom(text->value_or(""))).empty();
  const auto size = is_file(file) ? stamp_of(file).value_or(FileStamp{}).size : 0;
  try {
    return size > largest_file || (size > 0 && !trim(without_bom(read_file(file))).empty());
  } catch (const Error&) {
    return true;  // the Finder names it
  }
}

std::vector<Path> Launch::files_matching(const Path& glob) const {
  const Path normal = glob.lexically_normal().relative_path();
  std::set<Path> found;
  int listings_left = 1000;
  match_below(*this, "/", Strings(normal.begin(), normal.end()), found, listings_left);
  return {found.begin(), found.end()};
}

Path Launch::enclosing_checkout() const {
  const auto repository = is_file(checkout / ".git") ? Checkout::containing(checkout) : std::nullopt;
  const Path main = repository ? repository->main_root() : checkout;
  return main != checkout && is_within(checkout, main) ? main : Path();
}

int InstructionFile::deepest_import() const {
  int deepest = 0;
  for (const auto& name : agents) {
    const Agent* agent = find_agent(name);
    deepest = std::max(deepest, (agent != nullptr ? *agent : lead_agent()).loading.deepest_import);
  }
  return deepest;
}

Launch launch_in(const index::Store& store, const index::Location& location) {
  return {store.places, location.checkout, location.checkout, chosen_managed_file(store)};
}

std::vector<InstructionFile> instruction_files(index::Store& store, const index::Location& location) {
  const Launch launch = launch_in(store, location);
  const std::vector<const Agent*> used = agents_in_use(store.db(), location.project.id);
  std::vector<Agent> counted;
  std::ranges::copy_if(all_agents(), std::back_inserter(counted), [&](const Agent& agent) {
    return !agent.writing.main_files.empty() || std::ranges::count(used, &agent) > 0;
  });
  Finder finder(counted, launch);
  std::vector<InstructionFile> files = finder.find(child_folders(location.checkout));
  warn_of({finder.problems.begin(), finder.problems.end()});
  return files;
}

std::vector<Loaded> instruction_files_by_agent(std::span<const Agent* const> agents, const Launch& launch) {
  const std::vector<Path> children = child_folders(launch.checkout);
  std::vector<Loaded> all;
  std::set<std::string> problems;
  for (const Agent* agent : agents) {
    Finder finder({agent, 1}, launch);
    all.push_back({agent, finder.find(children), std::move(finder.passed_over)});
    problems.insert(finder.problems.begin(), finder.problems.end());
  }
  warn_of(problems);
  return all;
}

std::vector<InstructionFile> files_loaded_by(const Agent& agent, const Launch& launch) {
  return Finder({&agent, 1}, launch).find({});
}

Path chosen_managed_file(const index::Store& store) {
  return store.places.expand(store.settings.text("gate.managed_instructions"));
}

bool is_bound_to_paths(std::string_view rule) {
  return !paths_of_rule(rule).empty();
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
