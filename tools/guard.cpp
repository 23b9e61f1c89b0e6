#include "base/error.h"
#include "index/guards.h"
#include "index/memories.h"
#include "index/record_json.h"
#include "stages/hooks/guard_rule.h"
#include "stages/read/redact.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm {
namespace {

void show(const Arguments& arguments, std::string_view lead, const Guard& guard) {
  if (!arguments.json())
    return say("{} `{}`{}: {}", lead, guard.command, guard.project == 0 ? " everywhere" : "", guard.rule);
  print_json(Json::object({{"command", guard.command},
                           {"rule", guard.rule},
                           {"memory", text_or_null(guard.memory)},
                           {"global", guard.project == 0}}));
}

void add(const Arguments& arguments, Store& store, const std::string& rule) {
  Guard guard{.project = arguments.selected_project(store).value_or(0), .rule = one_line(redact(rule))};
  if (const auto memory = find_memory(store.db(), rule)) {
    if (memory->status != Status::active) fail("the memory {} is {}, not active", rule, name_of(memory->status));
    guard.rule = memory->value;
    guard.memory = memory->id;
    if (guard.project != 0) guard.project = memory->scope == Scope::global ? 0 : memory->project;
  }
  const Strings commands = arguments.has("--deny") ? arguments.list("--deny") : commands_forbidden_by(guard.rule);
  if (commands.empty()) fail("cannot tell which command \"{}\" forbids; name it with --deny", guard.rule);
  for (const auto& command : commands) {
    guard.command = one_line(redact(command));
    if (guard.command.empty()) fail("--deny needs a command, such as --deny npm");
    save_guard(store.db(), guard);
    show(arguments, "Now denies", guard);
  }
}

void remove(const Arguments& arguments, Store& store, const std::string& name) {
  bool found = false;
  for (const auto& guard : list_guards(store.db(), arguments.selected_project(store))) {
    if (guard.command != name && guard.memory != name && guard.rule != name) continue;
    remove_guard(store.db(), guard);
    show(arguments, "No longer denies", guard);
    found = true;
  }
  if (!found) fail("there is no guard \"{}\"; `cm guard list` shows them", name);
}

Exit run(const Arguments& arguments) {
  const std::string action = arguments.one_of("ACTION", {"list", "add", "remove"});
  const std::string subject(trim(arguments.text("RULE")));
  if (action != "list" && subject.empty()) fail("`cm guard {}` needs a rule or a memory's id", action);
  Store store(action == "list" ? Access::read : Access::append);
  if (action == "add") add(arguments, store, subject);
  if (action == "remove") remove(arguments, store, subject);
  if (action == "list") {
    const auto guards = list_guards(store.db(), arguments.selected_project(store));
    for (const auto& guard : guards) show(arguments, "Denies", guard);
    if (guards.empty() && !arguments.json()) say("No guards. Try: cm guard add \"pnpm, never npm\"");
  }
  return Exit::done;
}

const Registration registration([] {
  return Command{"guard",
                 Group::by_hand,
                 "Have hooks deny the commands that a rule forbids",
                 "cm guard add \"pnpm, never npm\"\ncm guard add \"History is shared.\" --deny \"git push --force\"\n"
                 "cm guard remove npm",
                 {{"[ACTION]", "list, add or remove"},
                  {"[RULE...]", "A rule in words or a memory's id; to remove, also the command"},
                  {"--deny", "The commands to deny, if the rule does not name them plainly", "COMMAND..."}},
                 run};
});

}  // namespace
}  // namespace cm
