#include "base/git.h"

#include <algorithm>

#include "base/process.h"

namespace cm {
namespace {

// Git keeps a path in each of several one-line files, relative to the file's folder.
std::optional<Path> path_in(const Path& file, std::string_view prefix = {}) {
  if (!is_file(file)) return std::nullopt;
  const std::string content = read_file(file);
  if (!content.starts_with(prefix)) return std::nullopt;
  return real_path(file.parent_path() / trim(std::string_view(content).substr(prefix.size())));
}

// An agent's sandbox puts an empty `.git` in each folder that a command may write to, /tmp among them, while it runs.
bool is_git_folder(const Path& path) {
  std::error_code error;
  return is_folder(path) && !fs::is_empty(path, error) && error != std::errc::no_such_file_or_directory;
}

}  // namespace

std::optional<Checkout> Checkout::containing(const Path& folder) {
  for (Path root = real_path(folder);; root = root.parent_path()) {
    const Path dot_git = root / ".git";
    if (const auto own = is_git_folder(dot_git) ? dot_git : path_in(dot_git, "gitdir:")) {
      return Checkout{root, *own, path_in(*own / "commondir").value_or(*own)};
    }
    if (root == root.parent_path()) return std::nullopt;
  }
}

std::optional<Checkout> Checkout::at(const Path& root) {
  auto checkout = containing(root);
  return checkout && checkout->root == root ? checkout : std::nullopt;
}

Path Checkout::main_root() const {
  if (git_folder == common_folder) return root;
  return common_folder.filename().string().starts_with('.') ? common_folder.parent_path() : common_folder;
}

std::vector<Path> Checkout::linked_roots() const {
  std::vector<Path> roots;
  for (const auto& tree : entries_of(common_folder / "worktrees")) {
    if (const auto dot_git = path_in(tree.path() / "gitdir")) roots.push_back(dot_git->parent_path());
  }
  return roots;
}

std::optional<std::string> Checkout::operation_in_progress() const {
  for (const auto& [sign, operation] : {std::pair{"rebase-merge", "rebase"},
                                        {"rebase-apply", "rebase"},
                                        {"MERGE_HEAD", "merge"},
                                        {"CHERRY_PICK_HEAD", "cherry-pick"},
                                        {"REVERT_HEAD", "revert"},
                                        {"BISECT_LOG", "bisect"}}) {
    if (stamp_of(git_folder / sign)) return operation;
  }
  if (!is_folder(git_folder / "reftable")) return std::nullopt;
  // In that format these two are no files.
  if (git({"rev-parse", "-q", "--verify", "CHERRY_PICK_HEAD"})) return "cherry-pick";
  if (git({"rev-parse", "-q", "--verify", "REVERT_HEAD"})) return "revert";
  return std::nullopt;
}

std::optional<std::string> Checkout::git(Strings arguments) const {
  // With no protocol allowed, a partial clone never calls its server.
  arguments.insert(arguments.begin(),
                   {"git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false", "-c",
                    "log.showSignature=false", "-c", "protocol.allow=never"});
  // A git hook that runs us has these set for another repository.
  auto result = run_process({.arguments = std::move(arguments),
                             .folder = root,
                             .environment = {{"GIT_DIR", std::nullopt},
                                             {"GIT_WORK_TREE", std::nullopt},
                                             {"GIT_INDEX_FILE", std::nullopt},
                                             {"LC_ALL", "C"}}});
  if (!result.ok()) return std::nullopt;
  return std::move(result.output);
}

std::string Checkout::git_line(Strings arguments) const {
  return std::string(trim(git(std::move(arguments)).value_or("")));
}

std::string Checkout::remote() const {
  const std::string listed = git({"config", "--local", "--get-regexp", R"(^remote\..*\.url$)"}).value_or("");
  std::string_view url;
  for (const auto line : split_lines(listed)) {
    if (url.empty() || line.starts_with("remote.origin.url ")) url = line.substr(line.find(' ') + 1);
  }
  if (url.starts_with('.')) return normalise_remote(real_path(main_root() / url).string());
  return normalise_remote(url);
}

std::string Checkout::origins_default_branch() const {
  constexpr std::string_view origin = "refs/remotes/origin/";
  const std::string pointed = git_line({"symbolic-ref", "-q", "refs/remotes/origin/HEAD"});
  return pointed.starts_with(origin) ? pointed.substr(origin.size()) : "";
}

bool Checkout::tracks(const Path& file) const {
  return git({"--literal-pathspecs", "ls-files", "--error-unmatch", "--", file.string()}).has_value();
}

bool Checkout::ignores(const Path& file) const {
  return git({"check-ignore", "-q", "--", file.string()}).has_value();
}

bool Checkout::has_rule_to_ignore(const Path& file) const {
  return git({"check-ignore", "-q", "--no-index", "--", file.string()}).has_value();
}

std::optional<std::string> Checkout::file_at(const std::string& revision, const Path& file) const {
  return git({"cat-file", "blob", revision + ":" + file.lexically_relative(root).string()});
}

std::string normalise_remote(std::string_view url) {
  url = trim(url);
  const size_t scheme_end = url.find("://");
  if (scheme_end != std::string_view::npos) url.remove_prefix(scheme_end + 3);
  for (const std::string_view ending : {"/", ".git", "/"}) {
    if (url.ends_with(ending)) url.remove_suffix(ending.size());
  }
  if (url.empty() || url.starts_with('/')) return std::string(url);

  if (const size_t at = url.substr(0, url.find('/')).rfind('@'); at != std::string_view::npos)
    url.remove_prefix(at + 1);
  const std::string_view host = url.substr(0, url.find_first_of(":/"));
  // With a scheme, what follows a colon is a port; without one it is the path.
  const size_t path_start = scheme_end == std::string_view::npos ? host.size() : url.find('/');
  std::string_view path = url.substr(std::min(path_start, url.size()));
  path.remove_prefix(std::min(path.find_first_not_of(":/"), path.size()));
  return ascii_lower(std::string(host) + "/" + std::string(path));
}

}  // namespace cm
