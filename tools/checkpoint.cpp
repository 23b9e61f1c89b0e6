#include "tools/hook/checkpoint.h"
#include "base/error.h"
#include "base/unicode.h"
#include "stages/read/read.h"
#include "text/redact.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

constexpr size_t note_bytes = 600;

void list(const Arguments& arguments, index::Store& store) {
  const auto checkpoints = index::list_checkpoints(store.db(), arguments.selected_project(store));
  for (const auto& each : checkpoints) {
    if (arguments.json()) {
      print_json(to_json(each));
    } else {
      say("{}  {}  {}\n  {}", each.name, format_date(each.time), each.branch,
          shorten(each.note.empty() ? each.goal : each.note, 110));
    }
  }
  if (checkpoints.empty() && !arguments.json()) say("No checkpoints. `cm checkpoint save NAME` makes one.");
}

void save(const Arguments& arguments, index::Store& store, const index::Location& location, const std::string& name) {
  const auto latest = read::latest_conversations(store, location, 1);
  const auto made = latest.empty() ? std::nullopt : hook::checkpoint_of(store, latest.front().file);
  if (!made && !arguments.has("--note"))
    fail("found no conversation to save in {}; --note TEXT saves only a note", location.checkout.string());
  index::Checkpoint checkpoint = made.value_or(index::Checkpoint{.time = now()});
  checkpoint.project = location.project.id;
  checkpoint.name = name;
  checkpoint.branch = hook::branch_at(location.checkout);
  checkpoint.note = shorten(one_line(text::redact(arguments.text("--note"))), note_bytes);
  index::save_checkpoint(store.db(), checkpoint);
  if (arguments.json()) return print_json(to_json(checkpoint));
  print_line(trim(hook::checkpoint_text(checkpoint)));
}

index::Checkpoint named(index::Store& store, const index::Location& location, const std::string& name) {
  const auto found = name.empty()
                         ? index::latest_checkpoint(store.db(), location.project.id, hook::branch_at(location.checkout))
                         : find_checkpoint(store.db(), location.project.id, name);
  if (!found)
    fail("there is no checkpoint {}; `cm checkpoint list` shows them",
         name.empty() ? "on this branch" : "\"" + name + "\"");
  return *found;
}

Exit checkpoint_main(const Arguments& arguments) {
  const std::string action = arguments.one_of("ACTION", {"list", "save", "restore", "remove"});
  const std::string name = one_line(arguments.text("NAME"));
  const bool writes = action == "save" || action == "remove";
  if (writes && name.empty()) fail("`cm checkpoint {}` needs a name", action);
  const hook::Traces traces(Places::from_environment().data);
  traces.wait_for_checkpoints(10 * one_second);
  index::Store store(writes ? index::Access::append : index::Access::read);
  const index::Location location = arguments.location(store);
  if (action == "list") list(arguments, store);
  if (action == "save") save(arguments, store, location, name);
  if (action == "remove") index::remove_checkpoint(store.db(), named(store, location, name));
  if (action != "restore") return Exit::done;

  const index::Checkpoint checkpoint = named(store, location, name);
  if (arguments.has("--next")) traces.write(hook::restore_request_file(traces, location.checkout), checkpoint.name);
  if (arguments.json()) {
    print_json(to_json(checkpoint));
  } else {
    say("{}{}", trim(hook::checkpoint_text(checkpoint)),
        arguments.has("--next") ? "\n\nThe next conversation here starts from it." : "");
  }
  return Exit::done;
}

const Registration checkpoint_command([] {
  return Command{"checkpoint",
                 Group::by_hand,
                 "Save where the latest conversation stands, or go on from there",
                 "cm checkpoint save before-refactor --note \"tests for the cart are next\"\n"
                 "cm checkpoint restore before-refactor --next",
                 {{"[ACTION]", "list, save, restore or remove"},
                  {"[NAME...]", "To restore, by default the latest on this branch"},
                  {"--note", "With save: your own words on what comes next", "TEXT"},
                  {"--next", "With restore: also give it to the next conversation that starts here"}},
                 checkpoint_main};
});

}  // namespace
}  // namespace cm::cli
