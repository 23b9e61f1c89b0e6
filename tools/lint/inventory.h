// What a checkout holds. Where it cannot be sure that something is gone, it says that it is not.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "base/git.h"
#include "index/records.h"

namespace cm::lint {

enum class Runner { package_json, make, just };
constexpr auto names_of(Runner /*tag*/) {
  return std::to_array<std::string_view>({"package.json", "Makefile", "justfile"});
}

class Inventory {
 public:
  explicit Inventory(const Path& root) : root_(root), checkout_(Checkout::containing(root)) {}

  // Whether a path written in `folder` is nowhere in the checkout, although its first folder is or git once had it.
  // What git ignores may just not be built yet.
  bool has_lost(const std::string& written, const Path& folder);
  // Whether the checkout has files for this runner, and none of them defines the script.
  bool lacks_script(Runner runner, const std::string& name);

 private:
  const Strings& files();
  const Strings& deleted_files();
  // Nothing if there are no such files, or if they can define names that they do not spell out.
  std::optional<std::set<std::string>> read_scripts(Runner runner);

  Path root_;
  std::optional<Checkout> checkout_;
  std::optional<Strings> files_;  // each as "/" and its path from the root
  std::optional<Strings> deleted_files_;
  std::map<Runner, std::optional<std::set<std::string>>> scripts_;
};

// Whether it ends in one of the extensions in data/lint/extensions.txt.
bool has_file_extension(std::string_view word);

}  // namespace cm::lint
