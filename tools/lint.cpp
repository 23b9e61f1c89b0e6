#include <algorithm>

#include "base/error.h"
#include "base/unicode.h"
#include "index/runs.h"
#include "tools/cli/command.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"
#include "tools/lint/lint.h"
#include "tools/regions/operations.h"

namespace cm::cli {
namespace {

std::vector<lint::LintScope> scopes_of(const Arguments& arguments, index::Store& store) {
  std::vector<Path> files;
  for (const auto& name : arguments.list("FILE")) files.push_back(store.places.resolve(name));
  if (!files.empty()) {
    const index::Location location = arguments.has("--project")
                                         ? arguments.location(store)
                                         : index::ProjectFinder(store).locate(files.front().parent_path());
    return {lint::LintScope::of_files(store, location, files)};
  }
  if (const auto location = arguments.selection(store)) return {lint::LintScope::of_project(store, *location)};
  std::vector<lint::LintScope> scopes;
  for (const auto& location : index::working_locations(store.db())) {
    if (is_folder(location.checkout)) scopes.push_back(lint::LintScope::of_project(store, location));
  }
  return scopes;
}

// The user's own files are loaded in every project, and are reported once.
lint::LintFindings findings_of(const std::vector<lint::LintScope>& scopes) {
  lint::LintFindings all;
  for (const auto& scope : scopes) {
    for (auto& finding : lint::lint_with_history(scope)) {
      const auto is_same = [&](const lint::LintFinding& other) {
        return other.line == finding.line && other.file == finding.file && other.message == finding.message;
      };
      if (std::ranges::none_of(all, is_same)) all.push_back(std::move(finding));
    }
  }
  return all;
}

std::vector<index::FileChange> planned_repairs(const std::vector<lint::LintScope>& scopes) {
  std::vector<index::FileChange> changes;
  for (const auto& scope : scopes) {
    const lint::LintFindings findings = lint::lint(scope);
    for (const auto& file : scope.files) {
      lint::LintFindings own = findings;
      std::erase_if(own, [&](const lint::LintFinding& found) { return found.file != file.file || !found.repair; });
      if (own.empty() || !scope.may_edit(file) || std::ranges::count(changes, file.file, &index::FileChange::file) > 0)
        continue;
      const std::string whole = read_file(file.file);
      if (!whole.starts_with(file.content)) fail("{} changed meanwhile; try again", file.file.string());
      changes.push_back({file.file, whole, lint::repaired(whole, own)});
    }
  }
  return changes;
}

void show_changes(const Arguments& arguments, const std::vector<index::FileChange>& changes) {
  for (const auto& change : changes)
    arguments.json() ? fmt::print(stderr, "{}", diff_of(change)) : print_diff(diff_of(change));
}

void save_changes(const Arguments& arguments, const std::vector<index::FileChange>& changes) {
  index::Store store(index::Access::write);
  const index::Run logged(store.db(), "lint --fix");
  const auto refuse = [](const Path& file) { fail("{} changed meanwhile; try again", file.string()); };
  for (const auto& change : changes) {
    if (read_if_exists(change.file) != change.before) refuse(change.file);
  }
  for (const auto& change : changes) {
    if (!regions::save_edit(store, change.file, change.before, *change.after)) refuse(change.file);
  }
  if (!arguments.json()) say("Fixed {}. `cm undo` takes it back.\n", count_of(std::ssize(changes), "file"));
}

void repair(const Arguments& arguments, const std::vector<index::FileChange>& changes) {
  if (changes.empty()) return;
  show_changes(arguments, changes);
  if (!arguments.has("--dry-run")) save_changes(arguments, changes);
}

void print_finding(const lint::LintFinding& found) {
  say("{}:{}: {}: {}{}", short_path(found.file), found.line, name_of(found.rule), found.message,
      found.saving ? fmt::format(" (saves ~{})", count_of(found.saving->tokens, "token")) : "");
}

// Each yes moves the lines below it, so the files are read anew.
void offer_savings(const Arguments& arguments, index::Store& store) {
  Strings offered;
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    lint::LintFindings findings;
    for (const auto& scope : scopes_of(arguments, store))
      std::ranges::move(lint::savings_in(scope), std::back_inserter(findings));
    for (const auto& found : findings) {
      const std::string name = found.file.native() + found.message;
      if (!found.has_proposal() || contains(offered, name)) continue;
      offered.push_back(name);
      if (!arguments.json()) print_finding(found);
      show_changes(arguments, found.saving->changes);
      if (arguments.has("--dry-run")) continue;
      say("Make this change? [y]es  [n]o  [q]uit");
      const auto key = read_key_among("ynq");
      if (!key || *key == 'q') return;
      has_changed = *key == 'y';
      if (!has_changed) continue;
      save_changes(arguments, found.saving->changes);
      break;
    }
  }
}

void show_sizes(const std::vector<lint::LintScope>& scopes, bool json) {
  for (const auto& scope : scopes) {
    if (scope.files.empty() && !json) say("No instruction files in {}.", scope.checkout.string());
    for (const auto& file : scope.files) {
      const int tokens = estimate_tokens(replace_all(without_bom(file.content), "\r\n", "\n"));
      if (json) {
        print_json(Json::object({{"file", file.file.native()},
                                 {"bytes", file.content.size()},
                                 {"tokens", tokens},
                                 {"on_demand", file.on_demand}}));
      } else {
        say("{:>7} tokens  {}{}{}", fmt::format("~{}", tokens), std::string(static_cast<size_t>(file.depth) * 2, ' '),
            short_path(file.file), file.on_demand ? " (on demand)" : "");
      }
    }
  }
}

void report(const lint::LintFindings& findings) {
  say("");
  for (const auto& found : findings) print_finding(found);
  const auto proposals = std::ranges::count_if(findings, &lint::LintFinding::has_proposal);
  const auto fixable =
      std::ranges::count_if(findings, [](const lint::LintFinding& found) { return found.repair.has_value(); });
  say("{}{}{}", findings.empty() ? "No findings." : count_of(std::ssize(findings), "finding") + ".",
      fixable > 0 ? fmt::format(" `cm lint --fix` repairs {}.", fixable) : "",
      proposals > 0 ? fmt::format(" In a terminal, `cm lint --fix` asks about {}.", proposals) : "");
}

Exit lint_main(const Arguments& arguments) {
  index::Store store(index::Access::read);
  arguments.require_known_project(store);
  if (arguments.has("--fix")) {
    repair(arguments, planned_repairs(scopes_of(arguments, store)));
    if (arguments.has("--dry-run") || (is_interactive() && !arguments.json())) offer_savings(arguments, store);
  }
  const auto scopes = scopes_of(arguments, store);
  if (arguments.has("--sizes") || !arguments.json()) show_sizes(scopes, arguments.json());
  if (arguments.has("--sizes")) return Exit::done;

  const lint::LintFindings findings = findings_of(scopes);
  if (arguments.json()) {
    for (const auto& finding : findings) print_json(to_json(finding));
  } else {
    report(findings);
  }
  return findings.empty() ? Exit::done : Exit::refused;
}

const Registration lint_command([] {
  return Command{"lint",
                 Group::everyday,
                 "Check the instruction files that your agents load",
                 "cm lint\ncm lint CLAUDE.md --fix",
                 {{"[FILE...]", "These files and their imports, instead of all that is loaded in the project"},
                  {"--fix", "Repair what lies inside regions, and ask about each line that can go"},
                  {"--dry-run", "With --fix, change nothing"},
                  {"--sizes", "Print only each file's size in tokens"}},
                 lint_main};
});

}  // namespace
}  // namespace cm::cli
