#include "base/error.h"
#include "index/memories.h"
#include "index/record_json.h"
#include "text/redact.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"
#include "tools/hook/guard_rule.h"

namespace cm::cli {
namespace {

void show(const Arguments& arguments, std::string_view lead, const index::Guard& guard) {
  if (!arguments.json())
    return say("{} `{}`{}: {}", lead, guard.command, guard.project == 0 ? " everywhere" : "", guard.rule);
  print_json(Json::object({{"command", guard.command},
                           {"rule", guard.rule},
                           {"memory", index::text_or_null(guard.memory)},
                           {"global", guard.project == 0}}));
}

void add(const Arguments& arguments, index::Store& store, const std::string& rule) {
  index::Guard guard{.project = arguments.selected_project(store).value_or(0), .rule = one_line(text::redact(rule))};
  if (const auto memory = index::find_memory(store.db(), rule)) {
    if (!memory->is_active()) fail("the memory {} is {}, not active", rule, name_of(memory->status()));
    guard.rule = memory->value;
    guard.memory = memory->id;
    if (guard.project != 0) guard.project = memory->scope == index::Scope::global ? 0 : memory->project;
  }
  const Strings commands = arguments.has("--deny") ? arguments.list("--deny") : hook::commands_forbidden_by(guard.rule);
  if (commands.empty()) fail("cannot tell which command \"{}\" forbids; name it with --deny", guard.rule);
  for (const auto& command : commands) {
    guard.command = one_line(text::redact(command));
    if (guard.command.empty()) fail("--deny needs a command, such as --deny npm");
    index::save_guard(store.db(), guard);
    show(arguments, "Now denies", guard);
  }
}

void remove(const Arguments& arguments, index::Store& store, const std::string& name) {
  bool found = false;
  for (const auto& guard : index::list_guards(store.db(), arguments.selected_project(store))) {
    if (guard.command != name && guard.memory != name && guard.rule != name) continue;
    index::remove_guard(store.db(), guard);
    show(arguments, "No longer denies", guard);
    found = true;
  }
  if (!found) fail("there is no guard \"{}\"; `cm guard list` shows them", name);
}

Exit guard_main(const Arguments& arguments) {
  const std::string action = arguments.one_of("ACTION", {"list", "add", "remove"});
  const std::string subject(trim(arguments.text("RULE")));
  if (action != "list" && subject.empty()) fail("`cm guard {}` needs a rule or a memory's id", action);
  index::Store store(action == "list" ? index::Access::read : index::Access::append);
  if (action == "add") add(arguments, store, subject);
  if (action == "remove") remove(arguments, store, subject);
  if (action == "list") {
    const auto guards = index::list_guards(store.db(), arguments.selected_project(store));
    for (const auto& guard : guards) show(arguments, "Denies", guard);
    if (guards.empty() && !arguments.json()) say("No guards. Try: cm guard add \"pnpm, never npm\"");
  }
  return Exit::done;
}

const Registration guard_command([] {
  return Command{"guard",
                 Group::by_hand,
                 "Have hooks deny the commands that a rule forbids",
                 "cm guard add \"pnpm, never npm\"\ncm guard add \"History is shared.\" --deny \"git push --force\"\n"
                 "cm guard remove npm",
                 {{"[ACTION]", "list, add or remove"},
                  {"[RULE...]", "A rule in words or a memory's id; to remove, also the command"},
                  {"--deny", "The commands to deny, if the rule does not name them plainly", "COMMAND..."}},
                 guard_main};
});

}  // namespace
}  // namespace cm::cli
