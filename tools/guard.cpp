#include <algorithm>

#include "agents/context.h"
#include "base/error.h"
#include "index/memories.h"
#include "index/rule_checks.h"
#include "index/runs.h"
#include "stages/review/by_hand.h"
#include "stages/review/replay.h"
#include "text/redact.h"
#include "text/shell.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

void show(const Arguments& arguments, std::string_view lead, const index::Check& check) {
  arguments.json() ? print_json(to_json(check))
                   : say("{} {}{}: {}", lead, describe(check), check.project == 0 ? " everywhere" : "", check.rule);
}

Strings values_of(const Arguments& arguments, const std::string& flag) {
  Strings values = arguments.list(flag);
  for (auto& value : values) {
    value = one_line(text::redact(value));
    if (value.empty()) fail("{} needs a value that is not empty", flag);
  }
  return values;
}

// The hooks know a file by its path from the root of the checkout.
Strings paths_given(const Arguments& arguments, const Path& checkout) {
  Strings paths = values_of(arguments, "--paths");
  for (auto& path : paths) {
    const Path given = Path(path).lexically_normal();
    const std::string inside = given.is_absolute() ? real_path(given).lexically_relative(checkout) : given;
    if (inside.starts_with("../") || inside == "..") fail("--paths {} is not in {}", path, checkout.string());
    path = inside == "." ? "*" : inside;
  }
  return paths;
}

// Each part of "make lint && make test" may be run by itself.
Strings parts_of(const std::string& line, const Path& checkout) {
  Strings parts;
  for (const auto& step : text::steps_of(line, checkout)) parts.emplace_back(step.typed);
  return parts.empty() ? Strings{line} : parts;
}

std::vector<index::Check> checks_given(const Arguments& arguments, const Path& checkout) {
  using enum index::CheckKind;
  const Strings paths = paths_given(arguments, checkout);
  const std::string added = join(values_of(arguments, "--adding"), " ");
  std::vector<index::Check> checks;
  for (const auto& [flag, kind] : {std::pair{"--before-commit", before_commit}, {"--before-stop", before_stop}}) {
    for (const auto& line : values_of(arguments, flag)) {
      for (const auto& command : parts_of(line, checkout))
        checks.push_back({.kind = kind, .command = command, .paths = paths, .text = added});
    }
  }
  const bool is_of_edits = checks.empty() && (!paths.empty() || !added.empty());
  if (arguments.has("--flag") && !is_of_edits) fail("--flag is for a check of edits: give --paths or --adding");
  if (is_of_edits)
    checks.push_back({.kind = arguments.has("--flag") ? flag_edit : deny_edit, .paths = paths, .text = added});
  for (const auto& command : values_of(arguments, "--deny")) {
    if (text::commands_written_in(command).size() > 1) fail("--deny takes single commands, not \"{}\"", command);
    checks.push_back({.command = command});
  }
  return checks;
}

void add(const Arguments& arguments, index::Store& store, const std::string& name) {
  index::RowId project = arguments.selected_project(store).value_or(0);
  const auto memory = index::find_memory(store.db(), name);
  if (memory && !memory->is_active()) fail("the memory {} is {}, not active", name, name_of(memory->status()));
  if (memory && project != 0) project = memory->scope == index::Scope::global ? 0 : memory->project;
  const std::string rule = memory ? memory->value : one_line(text::redact(name));
  std::vector<index::Check> checks = checks_given(arguments, arguments.location(store).checkout);
  if (checks.empty()) checks = index::checks_in(rule, {}, index::Programs::any);
  if (checks.empty()) {
    fail(
        "cannot tell what \"{}\" requires or forbids without exception; name a command to require with "
        "--before-commit or --before-stop, one to deny with --deny, or edits with --paths or --adding",
        rule);
  }
  const bool is_hooked = std::ranges::any_of(
      agents::all_agents(), [&](const agents::Agent& agent) { return agents::is_hooked(store.places, agent); });
  for (auto& check : checks) {
    check.project = project;
    check.rule = rule;
    check.memory = memory ? memory->id : "";
    index::save_check(store.db(), check);
    show(arguments, is_hooked ? "Now" : "No agent has the hooks yet. After `cm install` it", check);
  }
  if (arguments.json()) return;
  review::Replay replay(store.db(), arguments.location(store).project.id);
  say("In this project's history it would have fired {}.", count_of(std::ssize(replay.firings_of(checks)), "time"));
}

void remove(const Arguments& arguments, index::Store& store, const std::string& name) {
  bool found = false;
  for (const auto& check : index::list_checks(store.db(), arguments.selected_project(store))) {
    if (!contains({check.command, check.memory, check.rule, check.text}, name) && !contains(check.paths, name))
      continue;
    index::remove_check(store.db(), check.id);
    show(arguments, "No longer", check);
    found = true;
  }
  if (!found) fail("there is no guard \"{}\"; `cm guard list` shows them", name);
}

Exit guard_main(const Arguments& arguments) {
  const std::string action = arguments.one_of("ACTION", {"list", "add", "remove"});
  const std::string subject(trim(arguments.text("RULE")));
  if (action != "list" && subject.empty()) fail("`cm guard {}` needs a rule or a memory's id", action);
  index::Store store(action == "list" ? index::Access::read : index::Access::append);
  arguments.require_known_project(store);
  if (action == "list") {
    auto checks = index::list_checks(store.db(), arguments.selected_project(store));
    std::erase_if(checks, index::has_lapsed);
    for (const auto& check : checks) show(arguments, "A guard", check);
    if (checks.empty() && !arguments.json()) say("No guards. Try: cm guard add \"pnpm, never npm\"");
    return Exit::done;
  }
  // Or the agent that a guard stops could lift it.
  review::require_person(store);
  const index::Run run(store.db(), "guard " + action);
  action == "add" ? add(arguments, store, subject) : remove(arguments, store, subject);
  return Exit::done;
}

const Registration guard_command([] {
  return Command{"guard",
                 Group::by_hand,
                 "Have hooks enforce a rule",
                 "cm guard add \"pnpm, never npm\"\ncm guard add \"History is shared.\" --deny \"git push --force\"\n"
                 "cm guard add 'Run `make lint` before you commit.'\ncm guard remove npm",
                 {{"[ACTION]", "list, add or remove"},
                  {"[RULE...]", "A rule in words or a memory's id; to remove, also the command, path or text"},
                  {"--deny", "The commands to deny, if the rule does not name them plainly", "COMMAND..."},
                  {"--before-commit", "Require these between an edit and a commit", "COMMAND..."},
                  {"--before-stop", "Require these between an edit and the end of the agent's turn", "COMMAND..."},
                  {"--paths", "Deny edits to these; with a requirement, the edits that call for it", "GLOB..."},
                  {"--adding", "The same for edits that add this text", "TEXT"},
                  {"--flag", "Let such an edit through, and give the agent the rule"}},
                 guard_main};
});

}  // namespace
}  // namespace cm::cli
