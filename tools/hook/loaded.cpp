#include "tools/hook/loaded.h"

#include <algorithm>

#include "base/strings.h"
#include "stages/publish/layout.h"
#include "text/markers.h"

namespace cm::hook {
namespace {

constexpr size_t codex_project_bytes = 32768;
constexpr int deepest_import = 5;

std::string letters_of(std::string_view text) {
  std::string letters;
  letters.reserve(text.size());
  for (const char c : text) {
    if (c >= 'A' && c <= 'Z') letters.push_back(static_cast<char>(c - 'A' + 'a'));
    if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || static_cast<unsigned char>(c) >= 0x80) letters.push_back(c);
  }
  return letters;
}

std::string text_of(const Path& file) {
  return is_file(file) ? read_if_exists(file).value_or("") : "";
}

class Loader {
 public:
  explicit Loader(const Places& places) : places_(places) {}

  // Returns whether the file has any text.
  bool load(const Path& file, int depth = 0) {
    if (std::find(seen_.begin(), seen_.end(), file) != seen_.end()) return true;
    const std::string text = text_of(file);
    if (trim(text).empty()) return false;
    seen_.push_back(file);
    wording.add(text);
    for (size_t at = text.find('@'); at != std::string::npos && depth < deepest_import; at = text.find('@', at + 1)) {
      if (at > 0 && !trim(text.substr(at - 1, 1)).empty()) continue;
      const std::string target = text.substr(at + 1, text.find_first_of(" \t\r\n", at) - at - 1);
      load((file.parent_path() / places_.expand(target)).lexically_normal(), depth + 1);
    }
    return true;
  }

  void load_rules(const Path& folder) {
    std::error_code means_none;
    for (const auto& entry : fs::recursive_directory_iterator(folder, means_none)) {
      if (entry.path().extension() == ".md") load(entry.path());
    }
  }

  LoadedText wording;

 private:
  const Places& places_;
  std::vector<Path> seen_;
};

// From the root down.
std::vector<Path> folders_between(const Path& checkout, const Path& folder) {
  std::vector<Path> folders{checkout};
  if (folder == checkout || !is_within(folder, checkout)) return folders;
  for (const auto& name : folder.lexically_relative(checkout)) folders.push_back(folders.back() / name);
  return folders;
}

std::string codex_text(const Path& folder) {
  const std::string replacement = text_of(folder / "AGENTS.override.md");
  return replacement.empty() ? text_of(folder / "AGENTS.md") : replacement;
}

// Keeps the open fence in `fence`. The Markdown parser would tell better, but cm-hook does not link it.
bool is_fenced(std::string_view line, std::string_view& fence) {
  if (!fence.empty()) {
    if (line.starts_with(fence) && line.find_first_not_of(fence.front()) == std::string_view::npos) fence = {};
    return true;
  }
  if (line.starts_with("```") || line.starts_with("~~~")) fence = line.substr(0, line.find_first_not_of(line.front()));
  return !fence.empty();
}

}  // namespace

void LoadedText::add(std::string_view text) {
  letters_ += letters_of(text) + "\n";
}

bool LoadedText::has(std::string_view statement) const {
  return contains(letters_, letters_of(statement));
}

LoadedText loaded_by(std::string_view agent, const Places& places, const Path& checkout, const Path& folder) {
  Loader loader(places);
  const std::vector<Path> folders = folders_between(checkout, folder);
  if (agent == "codex") {
    std::string project;
    for (const auto& each : folders) project += codex_text(each);
    loader.wording.add(codex_text(places.codex));
    loader.wording.add(std::string_view(project).substr(0, codex_project_bytes));
  } else if (agent == "gemini") {
    const bool reads_agents_md = contains(text_of(places.gemini / "settings.json"), "\"AGENTS.md\"");
    loader.load(places.gemini / "GEMINI.md");
    for (const auto& each : folders) {
      loader.load(each / "GEMINI.md");
      if (reads_agents_md) loader.load(each / "AGENTS.md");
    }
  } else {
    bool has_its_own = false;
    for (const auto& each : folders) {
      for (const char* name : {"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"})
        has_its_own |= loader.load(each / name);
    }
    if (!has_its_own) loader.load(checkout / "AGENTS.md");
    loader.load_rules(checkout / ".claude/rules");
    loader.load(places.claude / "CLAUDE.md");
    loader.load_rules(places.claude / "rules");
  }
  return std::move(loader.wording);
}

LoadedText published_but_not_in(const LoadedText& loaded, const std::vector<Path>& block_files) {
  LoadedText missing;
  for (const auto& file : block_files) {
    if (file.parent_path().native().ends_with(publish::topic_folder)) continue;
    const std::string text = text_of(file);
    if (text.starts_with("---") && contains(text, "\npaths:")) continue;
    bool inside = false;
    std::string_view fence;
    for (const auto line : split_lines(without_bom(text))) {
      if (!inside && is_fenced(trim(line), fence)) continue;
      if (trim(line) == text::block_end_marker) inside = false;
      if (inside && !loaded.has(line)) missing.add(line);
      if (trim(line) == text::block_start_marker) inside = true;
    }
  }
  return missing;
}

}  // namespace cm::hook
