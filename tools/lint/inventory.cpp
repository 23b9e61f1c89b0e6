#include "tools/lint/inventory.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/files.h"
#include "base/git_log.h"
#include "base/resources.h"
#include "base/strings.h"
#include "base/unicode.h"
#include "text/captures.h"

namespace cm::lint {
namespace {

Strings rooted_names(std::string_view listing) {
  Strings names;
  for (const auto name : split(listing, '\0')) {
    if (!trim(name).empty()) names.push_back("/" + std::string(trim(name)));
  }
  return names;
}

Strings walk(const Path& root) {
  constexpr size_t most_files = 50'000;
  const Strings skipped = list_resource("data/gate/skipped_folders.txt");
  Strings names;
  std::error_code error;
  fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied, error);
  for (; !error && entry != fs::end(entry) && names.size() < most_files; entry.increment(error)) {
    if (contains(skipped, entry->path().filename().native())) entry.disable_recursion_pending();
    names.push_back("/" + entry->path().lexically_relative(root).native());
  }
  return names;
}

// People shorten a path from the left, so any tail of whole names counts.
bool has_tail(const Strings& names, const std::string& path) {
  const std::string tail = "/" + path;
  return std::ranges::any_of(
      names, [&](const auto& name) { return tail.ends_with('/') ? contains(name, tail) : name.ends_with(tail); });
}

bool is_for(Runner runner, const Path& file) {
  const std::string name = ascii_lower(file.filename().native());
  if (runner == Runner::make) return name == "makefile" || name == "gnumakefile" || name.ends_with(".mk");
  return runner == Runner::just ? name.ends_with("justfile") || name.ends_with(".just") : name == "package.json";
}

bool add_package_scripts(const std::string& text, std::set<std::string>& names) {
  const auto package = Json::try_parse(text);
  if (!package) return false;
  // Some runners also start the program of a dependency.
  for (const auto* section : {"scripts", "dependencies", "devDependencies"}) {
    for (const auto& [name, value] : (*package)[section].fields()) names.insert(name);
  }
  return true;
}

bool add_targets(const std::string& text, std::set<std::string>& names) {
  static const RE2 open_ended(R"((?m)^(?:-?include |mod |%\s*:|\.DEFAULT:|\$\(eval|[\w-]*\$[({][^:=\n]*:[^=]))");
  static const RE2 heads(R"((?m)^(?:alias )?@?([\w][^:\n]*):)");
  if (RE2::PartialMatch(text, open_ended)) return false;
  for (const auto& head : text::captures(text, heads)) {
    for (const auto name : split(head, ' ')) names.emplace(name);
  }
  return true;
}

}  // namespace

const Strings& Inventory::files() {
  if (files_) return *files_;
  const auto listing =
      checkout_ ? checkout_->git({"ls-files", "-z", "--cached", "--others", "--exclude-standard"}) : std::nullopt;
  files_ = listing ? rooted_names(*listing) : walk(root_);
  for (const auto& gone : rooted_names(listing ? checkout_->git({"ls-files", "-z", "--deleted"}).value_or("") : ""))
    std::erase(*files_, gone);
  return *files_;
}

const Strings& Inventory::deleted_files() {
  if (deleted_files_) return *deleted_files_;
  deleted_files_.emplace();
  if (!checkout_) return *deleted_files_;
  const auto uncommitted = checkout_->git({"diff-index", "-z", "--diff-filter=D", "--name-only", "HEAD"});
  deleted_files_ = rooted_names(uncommitted.value_or(""));
  for (const auto& deletion : deletions_on(*checkout_, "HEAD").value_or(std::vector<Deletion>()))
    deleted_files_->push_back("/" + deletion.path);
  return *deleted_files_;
}

bool Inventory::has_kin(const Path& path) {
  const Path place = (path.has_filename() ? path : path.parent_path()).parent_path();
  const std::string start = "/" + place.lexically_relative(root_).native() + "/";
  return std::ranges::any_of(files(), [&](const std::string& name) {
    return name.starts_with(start) && name.ends_with(path.extension().native());
  });
}

Loss Inventory::loss_of(const std::string& written, const Path& folder) {
  if (stamp_of(folder / written) || stamp_of(root_ / written) || written.starts_with("..")) return Loss::none;
  const Path path = Path(written).lexically_normal();
  if (has_tail(files(), path)) return Loss::none;
  const auto in_either = [&](auto holds) { return holds(root_ / path) || holds(folder / path); };
  const bool was_here = in_either([&](const Path& whole) {
    const std::string name = "/" + whole.lexically_relative(root_).native();
    return std::ranges::any_of(deleted_files(), [&](const std::string& gone) {
      return name.ends_with('/') ? gone.starts_with(name) : gone == name;
    });
  });
  const Path named = path.has_filename() ? path : path.parent_path();
  const bool fits_here = named.has_parent_path() && in_either([&](const Path& whole) { return has_kin(whole); });
  if (!was_here && !fits_here && !has_tail(deleted_files(), path)) return Loss::none;
  if (!checkout_) return Loss::likely;
  if (in_either([&](const Path& whole) { return checkout_->ignores(whole); })) return Loss::none;
  if (was_here) return Loss::certain;
  // A program that names the file may write it, or look for it on other people's machines.
  return checkout_->git(in_code({"grep", "-qIFw", "--untracked", "-e", named.filename()})) ? Loss::none : Loss::likely;
}

std::optional<std::string> Inventory::find(const std::string& written) {
  std::string path = Path(written).lexically_normal();
  if (path == "." || path == "./" || path.starts_with("..") || path.starts_with('/')) return std::nullopt;
  if (is_folder(root_ / path) && !path.ends_with('/')) path += '/';
  if (stamp_of(root_ / path)) return path;
  std::set<std::string> meanings;
  for (const auto& name : files()) {
    const size_t start = name.rfind("/" + path);
    const size_t end = start + path.size();
    if (start != std::string::npos && (path.ends_with('/') || end + 1 == name.size()))
      meanings.insert(name.substr(1, end));
  }
  return meanings.size() == 1 ? std::optional(*meanings.begin()) : std::nullopt;
}

std::optional<std::set<std::string>> Inventory::read_scripts(Runner runner) {
  std::optional<std::set<std::string>> names;
  for (const auto& name : files()) {
    const Path file = root_ / name.substr(1);
    if (!is_for(runner, file) || !is_file(file)) continue;
    if (!names) names.emplace();
    const std::string text = to_valid_utf8(without_bom(read_file(file)));
    if (!(runner == Runner::package_json ? add_package_scripts(text, *names) : add_targets(text, *names)))
      return std::nullopt;
  }
  return names;
}

bool Inventory::lacks_script(Runner runner, const std::string& name) {
  if (!scripts_.contains(runner)) scripts_[runner] = read_scripts(runner);
  return scripts_[runner] && !scripts_[runner]->contains(name);
}

Strings in_code(Strings arguments) {
  arguments.insert(arguments.end(), {"--", ".", ":!*.md", ":!*.mdc", ":!*.mdx", ":!*.markdown", ":!*.rst", ":!*.adoc"});
  return arguments;
}

bool has_file_extension(std::string_view word) {
  static const Strings extensions = list_resource("data/lint/extensions.txt");
  return contains(extensions, ascii_lower(Path(word).extension().native()));
}

}  // namespace cm::lint
