#include "stages/consolidate/default_branch.h"

#include <re2/re2.h>

#include <array>

#include "base/git_log.h"

namespace cm::consolidate {
namespace {

using Names = std::map<std::string, Time, std::less<>>;

constexpr const char* most_commits = "--max-count=2000";
constexpr auto manifests = std::to_array<std::string_view>({"package.json", "composer.json", "deno.json", "Cargo.toml",
                                                            "pyproject.toml", "Pipfile", "requirements*.txt", "go.mod",
                                                            "Gemfile", "Makefile", "justfile", "Justfile"});

std::optional<std::string> commit_of(const Checkout& checkout, const std::string& reference) {
  const auto output = checkout.git({"rev-parse", "-q", "--verify", reference + "^{commit}"});
  return output ? std::optional<std::string>(trim(*output)) : std::nullopt;
}

// "a/b/c" gives a/b/c, b/c and c, and the same for the folders a/b and a.
template <typename Visit>
void for_each_name(std::string_view path, Visit visit) {
  for (; !path.empty(); path = path.substr(0, contains(path, "/") ? path.rfind('/') : 0)) {
    for (std::string_view tail = path;; tail.remove_prefix(tail.find('/') + 1)) {
      visit(tail);
      if (!contains(tail, "/")) break;
    }
  }
}

void erase_name(Names& names, std::string_view name) {
  if (const auto found = names.find(name); found != names.end()) names.erase(found);
}

// What a line of a manifest declares. package.json writes both kinds alike, but only a dependency's value is a version.
struct Declaration {
  std::string name;
  bool is_script = false;
};
std::vector<Declaration> declared_in(std::string_view file, std::string_view line) {
  static const RE2 json_field(R"re("([@\w./:-]+)"\s*:\s*"([^"]*))re");
  static const RE2 version(R"(^([\^~<>=v]*\d|\*$|latest$|\w+:))");
  static const RE2 target(R"(^([A-Za-z][\w-]*)[^:=]*:([^=]|$))");
  static const RE2 package(R"re(^\s*(?:gem\s+|require\s+)?["']?([A-Za-z][\w./-]*))re");
  re2::StringPiece rest(line.data(), line.size());
  std::vector<Declaration> found;
  std::string name;
  if (file.ends_with(".json")) {
    for (std::string value; RE2::FindAndConsume(&rest, json_field, &name, &value);) {
      found.push_back({ascii_lower(name), !RE2::PartialMatch(value, version)});
    }
  } else if (file.ends_with("Makefile") || file.ends_with("ustfile")) {
    if (RE2::PartialMatch(rest, target, &name)) found.push_back({ascii_lower(name), true});
  } else if (RE2::PartialMatch(rest, package, &name)) {
    found.push_back({ascii_lower(name), false});
  }
  return found;
}

Strings with_manifests(Strings arguments) {
  arguments.emplace_back("--");
  for (const auto name : manifests) arguments.push_back(":(glob)**/" + std::string(name));
  return arguments;
}

bool find_removed_paths(const Checkout& checkout, const std::string& tip, Names& paths) {
  const auto deletions = deletions_on(checkout, tip);
  const auto present = checkout.git({"ls-tree", "-z", "-r", "--name-only", tip});
  if (!deletions || !present) return false;
  for (const auto& deletion : *deletions)
    for_each_name(deletion.path, [&](std::string_view name) { paths.emplace(name, deletion.time); });
  for (const auto path : split(*present, '\0'))
    for_each_name(path, [&](std::string_view name) { erase_name(paths, name); });
  return true;
}

// In the log below, a line that starts with \1 gives the time of the commit that follows.
bool read_time(std::string_view line, Time& time) {
  if (!line.starts_with('\1')) return false;
  time = parse_integer(line.substr(1)).value_or(0) * one_second;
  return true;
}

bool find_removed_declarations(const Checkout& checkout, const std::string& tip, Removals& removals) {
  const auto log = checkout.git(with_manifests({"log", most_commits, "--first-parent", "-m", "-p", "-U0", "--no-color",
                                                "--no-ext-diff", "--no-textconv", "--format=%x01%ct", tip}));
  if (!log) return false;
  const auto names_for = [&](const Declaration& item) -> Names& {
    return item.is_script ? removals.scripts : removals.dependencies;
  };
  Time time = 0;
  std::string_view file;
  for (const auto line : split_lines(*log)) {
    if (read_time(line, time) || !line.starts_with('-')) continue;
    if (line.starts_with("--- ")) file = trim(line);
    for (const auto& item : declared_in(file, line.substr(1))) names_for(item).emplace(item.name, time);
  }
  // With no manifest left, grep finds nothing and fails.
  const std::string present =
      checkout.git(with_manifests({"grep", "--no-color", "-z", "-I", "-e", ".", tip})).value_or("");
  for (const auto line : split_lines(present)) {
    const auto fields = split(line, '\0');
    for (const auto& item : declared_in(fields.front(), fields.back())) {
      erase_name(removals.scripts, item.name);
      erase_name(removals.dependencies, item.name);
    }
  }
  return true;
}

}  // namespace

std::optional<std::string> default_branch_tip(const Checkout& checkout) {
  Strings names(usual_default_branches.begin(), usual_default_branches.end());
  if (const std::string named = checkout.origins_default_branch(); !named.empty()) names = {named};
  for (const auto& name : names) {
    auto local = commit_of(checkout, "refs/heads/" + name);
    auto remote = commit_of(checkout, "refs/remotes/origin/" + name);
    if (remote && (!local || checkout.git({"merge-base", "--is-ancestor", *local, *remote}))) return remote;
    if (local) return local;
  }
  return std::nullopt;
}

std::optional<Removals> removals_on(const Checkout& checkout, const std::string& tip) {
  Removals removals;
  if (!find_removed_paths(checkout, tip, removals.paths) || !find_removed_declarations(checkout, tip, removals))
    return std::nullopt;
  return removals;
}

}  // namespace cm::consolidate
