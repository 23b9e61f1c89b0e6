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

enum class Loss {
  none,
  likely,   // files of its kind lie there, or git deleted one that ends the same; and no code names it
  certain,  // git deleted that very path
};

class Inventory {
 public:
  explicit Inventory(const Path& root) : root_(root), checkout_(Checkout::containing(root)) {}

  // Of a path that is written in a file of `folder`. What git ignores may just not be built yet.
  Loss loss_of(const std::string& written, const Path& folder);
  // From the root, if the path can mean only one file or folder. A folder's ends in "/".
  std::optional<std::string> find(const std::string& written);
  // Whether the checkout has files for this runner, and none of them defines the script.
  bool lacks_script(Runner runner, const std::string& name);

 private:
  const Strings& files();
  const Strings& deleted_files();
  bool has_kin(const Path& path);
  // Nothing if there are no such files, or if they can define names that they do not spell out.
  std::optional<std::set<std::string>> read_scripts(Runner runner);

  Path root_;
  std::optional<Checkout> checkout_;
  std::optional<Strings> files_;  // each as "/" and its path from the root
  std::optional<Strings> deleted_files_;
  std::map<Runner, std::optional<std::set<std::string>>> scripts_;
};

// Git's arguments, closed by the paths of all that is no prose.
Strings in_code(Strings arguments);

// Whether it ends in one of the extensions in data/lint/extensions.txt.
bool has_file_extension(std::string_view word);

}  // namespace cm::lint
