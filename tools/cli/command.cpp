#include "tools/cli/command.h"

#include <algorithm>
#include <tuple>

#include "base/error.h"

namespace cm::cli {
namespace {

std::vector<Command (*)()>& registered() {
  static std::vector<Command (*)()> describers;
  return describers;
}

}  // namespace

Strings Arguments::list(const std::string& name) const {
  return has(name) ? given_.at(name) : Strings();
}

std::string Arguments::text(const std::string& name, std::string_view fallback) const {
  return has(name) ? join(given_.at(name), " ") : std::string(fallback);
}

std::int64_t Arguments::count(const std::string& name, std::int64_t fallback) const {
  if (!has(name)) return fallback;
  const auto value = parse_integer(text(name));
  if (!value || *value < 0) fail("{} must be a whole number, not \"{}\"", name, text(name));
  return *value;
}

std::string Arguments::one_of(const std::string& name, const Strings& choices) const {
  std::string value = text(name, choices.front());
  if (!contains(choices, value)) fail("{} must be one of {}, not \"{}\"", name, join(choices, ", "), value);
  return value;
}

index::Location Arguments::location(index::Store& store) const {
  return index::ProjectFinder(store).locate(store.places.resolve(text("--project", ".")));
}

void Arguments::require_known_project(index::Store& store) const {
  const Path folder = store.places.resolve(text("--project", "."));
  if (!is_folder(folder) && index::project_at(store.db(), real_path(folder)) == 0)
    fail("--project {} is no folder, and no project that `cm projects` lists", folder.string());
}

std::optional<index::Location> Arguments::selection(index::Store& store) const {
  if (has("--all")) return std::nullopt;
  return location(store);
}

std::optional<index::RowId> Arguments::selected_project(index::Store& store) const {
  return index::project_of(selection(store));
}

Registration::Registration(Command (*describe)()) noexcept {
  registered().push_back(describe);
}

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> options = command.options;
  options.push_back({"--project", "The project, instead of the current folder's", "DIR"});
  options.push_back({"--all", "Every project"});
  options.push_back({"--json", "Print JSON Lines"});
  return options;
}

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  for (const auto describe : registered()) commands.push_back(describe());
  std::sort(commands.begin(), commands.end(),
            [](const auto& a, const auto& b) { return std::tie(a.group, a.name) < std::tie(b.group, b.name); });
  return commands;
}

}  // namespace cm::cli
