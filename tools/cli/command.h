// What a command declares and receives. Only main.cpp knows CLI11, whose header costs seconds a file.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/strings.h"
#include "index/projects.h"

namespace cm::cli {

enum class Exit { done = 0, refused = 1, error = 2 };

// The headings of `cm help --all`, in order.
enum class Group { everyday, by_hand, look_up, stages, set_up };

// "--name" is a flag, or takes a value if `value_name` is set. "NAME" is a positional argument, "[NAME]" an optional
// one; with "..." after NAME or `value_name` it takes several.
struct Option {
  std::string name;
  std::string help;
  std::string value_name;
};

class Arguments {
 public:
  explicit Arguments(std::map<std::string, Strings> given) : given_(std::move(given)) {}

  // By the name without brackets or dots: "--limit", "TEXT".
  bool has(const std::string& name) const { return given_.contains(name); }
  Strings list(const std::string& name) const;
  // Several words are joined with spaces.
  std::string text(const std::string& name, std::string_view fallback = {}) const;
  // These throw for a value of the wrong kind.
  std::int64_t count(const std::string& name, std::int64_t fallback) const;
  template <typename Enum>
  Enum choice(const std::string& name, Enum fallback) const {
    return has(name) ? *from_name<Enum>(one_of(name, all_names<Enum>())) : fallback;
  }
  std::string one_of(const std::string& name, const Strings& choices) const;

  bool json() const { return has("--json"); }
  // Of --project, or else of the current folder.
  index::Location location(index::Store& store) const;
  // The same, or nothing with --all.
  std::optional<index::Location> selection(index::Store& store) const;
  std::optional<index::RowId> selected_project(index::Store& store) const;
  // Throws if --project is neither a folder nor in the store. Only transcripts could tell of that one.
  void require_known_project(index::Store& store) const;

 private:
  std::map<std::string, Strings> given_;
};

// Every command also takes --json, --project and --all.
struct Command {
  std::string name;
  Group group;
  std::string summary;
  std::string example;
  std::vector<Option> options;
  Exit (*run)(const Arguments&);
};

// Its own and those that every command takes.
std::vector<Option> options_of(const Command& command);

// Each file in tools/ registers its command with one of these at namespace scope.
struct Registration {
  explicit Registration(Command (*describe)()) noexcept;
};

// By group, then name.
std::vector<Command> all_commands();

}  // namespace cm::cli
