#include "agents/instructions.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "base/error.h"
#include "base/git.h"
#include "base/resources.h"
#include "base/unicode.h"
#include "text/statements.h"

namespace cm::agents {
namespace {

constexpr size_t auto_memory_lines = 200;
constexpr size_t most_folders = 5000;
constexpr std::int64_t largest_file = std::int64_t{4} << 20U;

Path managed_file(const index::Store& store) {
  const std::string chosen = store.settings.text("gate.managed_instructions");
  if (!chosen.empty()) return store.places.expand(chosen);
#ifdef __APPLE__
  return "/Library/Application Support/ClaudeCode/CLAUDE.md";
#else
  return "/etc/claude-code/CLAUDE.md";
#endif
}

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

bool has_text(const Path& file) {
  return is_file(file) && stamp_of(file).value_or(FileStamp{}).size > 0;
}

bool is_bound_to_paths(std::string_view rule) {
  const auto lines = split_lines(rule);
  return std::any_of(lines.begin(), lines.begin() + static_cast<std::ptrdiff_t>(text::front_matter_lines(rule)),
                     [](std::string_view line) { return line.starts_with("paths:"); });
}

std::string first_lines(const std::string& text, size_t count) {
  size_t end = 0;
  for (size_t line = 0; line < count; ++line) {
    end = text.find('\n', end);
    if (end++ == std::string::npos) return text;
  }
  return text.substr(0, end);
}

class Finder {
 public:
  Finder(const index::Store& store, const index::Location& location) : store_(store), location_(location) {
    const Path& root = location.checkout;
    claude_reads_agents_md_ =
        !has_text(root / "CLAUDE.md") && !has_text(root / ".claude/CLAUDE.md") && !has_text(root / "CLAUDE.local.md");
  }

  std::vector<InstructionFile> find() {
    const Places& places = store_.places;
    add({managed_file(store_), LoadReason::managed, {"claude"}});
    add({places.claude / "CLAUDE.md", LoadReason::user, {"claude"}});
    add_rules(places.claude / "rules", false);
    add({codex_file(places.codex), LoadReason::user, {"codex"}});
    add({places.gemini / "GEMINI.md", LoadReason::user, {"gemini"}});
    Path parent;
    for (const auto& part : location_.checkout.parent_path()) {
      parent /= part;
      if (parent != location_.checkout) add_folder(parent, LoadReason::parent);
    }
    add_folder(location_.checkout, LoadReason::project);
    add_children();
    add({auto_memory_folder(places, location_) / "MEMORY.md", LoadReason::auto_memory, {"claude"}});
    return std::move(files_);
  }

 private:
  static Path codex_file(const Path& folder) {
    return folder / (has_text(folder / "AGENTS.override.md") ? "AGENTS.override.md" : "AGENTS.md");
  }

  void add_folder(const Path& folder, LoadReason reason) {
    const bool later = reason == LoadReason::child;
    add({folder / "CLAUDE.md", reason, {"claude"}, later});
    add({folder / ".claude/CLAUDE.md", reason, {"claude"}, later});
    add({folder / "CLAUDE.local.md", reason == LoadReason::project ? LoadReason::local : reason, {"claude"}, later});
    if (claude_reads_agents_md_) add({folder / "AGENTS.md", reason, {"claude"}, later});
    // Codex and Gemini CLI look no higher than the repository's root.
    if (reason != LoadReason::parent) {
      add({codex_file(folder), reason, {"codex"}, later});
      add({folder / "GEMINI.md", reason, {"gemini"}, later});
    }
    add_rules(folder / ".claude/rules", later);
  }

  void add_rules(const Path& folder, bool later) {
    if (!is_folder(folder) || !rule_folders_.insert(real_path(folder)).second) return;
    for (const auto& entry : entries_of(folder)) {
      if (entry.path().extension() == ".md") add({entry.path(), LoadReason::rule, {"claude"}, later});
      add_rules(entry.path(), later);
    }
  }

  // Nearest first, so that a vast tree loses only its deepest folders. A repository inside is another project.
  void add_children() {
    const Strings skipped = list_resource("data/gate/skipped_folders.txt");
    std::deque<Path> waiting{location_.checkout};
    for (size_t visited = 0; !waiting.empty() && visited < most_folders; ++visited, waiting.pop_front()) {
      const auto entries = entries_of(waiting.front());
      const auto holds = [&](auto matches) {
        return std::ranges::any_of(entries, [&](const auto& entry) { return matches(entry.path().native()); });
      };
      if (visited > 0) {
        if (holds([](const auto& name) { return name.ends_with("/.git") || name.ends_with("/CACHEDIR.TAG"); }))
          continue;
        if (holds([](const auto& name) { return name.ends_with(".md") || name.ends_with("/.claude"); })) {
          add_folder(waiting.front(), LoadReason::child);
        }
      }
      for (const auto& entry : entries) {
        const std::string name = entry.path().filename();
        std::error_code error;
        if (name.starts_with('.') || entry.is_symlink(error) || !entry.is_directory(error)) continue;
        if (!contains(skipped, name)) waiting.push_back(entry.path());
      }
    }
  }

  static bool read(InstructionFile& found) {
    try {
      if (stamp_of(found.file).value_or(FileStamp{}).size > largest_file) {
        fail("{} is over {} MB, too large for instructions", found.file.string(), largest_file >> 20U);
      }
      found.content = read_file(found.file);
    } catch (const Error& error) {
      warn(fmt::format("{}; the gate goes on without it", error.what()));
      return false;
    }
    if (found.reason == LoadReason::auto_memory) found.content = first_lines(found.content, auto_memory_lines);
    if (found.reason == LoadReason::rule && is_bound_to_paths(found.content)) found.on_demand = true;
    // A NUL near the start marks an image or another binary file.
    return !contains(std::string_view(found.content).substr(0, 16), std::string_view("\0", 1));
  }

  // Takes one agent at a time. A file is followed again when reached by a shorter chain, which may lead further.
  void add(InstructionFile found) {
    if (!is_file(found.file)) return;
    const Path real = real_path(found.file);
    const std::string agent = found.agents.front();
    const auto [chain, is_first] = shortest_chain_.try_emplace({real, agent}, found.depth);
    if (!is_first && chain->second <= found.depth) return;
    chain->second = found.depth;

    if (!index_of_.contains(real)) {
      if (!read(found)) return;
      index_of_[real] = files_.size();
      files_.push_back(found);
    }
    InstructionFile& kept = files_[index_of_[real]];
    if (!contains(kept.agents, agent)) kept.agents.push_back(agent);
    if (agent == "codex" || found.reason == LoadReason::auto_memory || found.depth == deepest_import) return;
    for (const auto& import : text::imports_of(kept.content)) {
      add({import_path(store_.places, real, import.target),
           LoadReason::imported,
           {agent},
           found.on_demand,
           found.file,
           import.line,
           found.depth + 1});
    }
  }

  const index::Store& store_;
  const index::Location& location_;
  bool claude_reads_agents_md_ = false;
  std::vector<InstructionFile> files_;
  std::map<Path, size_t> index_of_;
  std::map<std::pair<Path, std::string>, int> shortest_chain_;
  std::set<Path> rule_folders_;
};

}  // namespace

std::vector<InstructionFile> instruction_files(const index::Store& store, const index::Location& location) {
  return Finder(store, location).find();
}

Path import_path(const Places& places, const Path& file, std::string_view target) {
  return (file.parent_path() / (target.starts_with('~') ? places.expand(target) : Path(target))).lexically_normal();
}

Path auto_memory_folder(const Places& places, const index::Location& location) {
  const auto checkout = Checkout::containing(location.checkout);
  const std::string root = checkout ? checkout->main_root() : location.checkout;
  std::string slug;
  for (std::string_view rest = root; !rest.empty();) {
    const char32_t c = take_code_point(rest);
    slug += c < 0x80 && is_word_character(c) ? static_cast<char>(c) : '-';
  }
  return places.claude / "projects" / slug / "memory";
}

}  // namespace cm::agents
