// Looking at memories, and changing one by hand.
#include <algorithm>

#include "base/error.h"
#include "base/lists.h"
#include "base/unicode.h"
#include "index/backups.h"
#include "index/memories.h"
#include "index/record_json.h"
#include "stages/review/by_hand.h"
#include "stages/review/decisions.h"
#include "stages/review/history.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"
#include "tools/cli/steps.h"
#include "tools/maintain/purge.h"

namespace cm::cli {
namespace {

Exit list_main(const Arguments& arguments) {
  Strings statuses = all_names<index::Status>();
  statuses.back() = "all";  // in place of the blocked, which are no memories until a person says so
  const std::string status = arguments.one_of("--status", statuses);
  index::Store store(index::Access::read);
  const auto project = arguments.selected_project(store);
  std::vector<index::Memory> memories = index::list_memories(store.db());
  std::erase_if(memories, [&](const index::Memory& memory) {
    return (project && memory.project != *project && memory.scope != index::Scope::global) ||
           (status == "all" ? memory.status() == index::Status::blocked : name_of(memory.status()) != status) ||
           (arguments.has("--scope") && memory.scope != arguments.choice("--scope", index::Scope::project));
  });
  std::ranges::stable_sort(memories, {}, [](const index::Memory& memory) {
    return std::tuple(memory.project, memory.status(), memory.category);
  });

  std::string heading;
  for (const auto& memory : memories) {
    if (arguments.json()) {
      print_json(memory_json(store.db(), memory));
      continue;
    }
    const std::string root = index::find_project(store.db(), memory.project).value_or(index::Project()).root;
    const std::string group = fmt::format("{}{}", project ? "" : root + ", ", name_of(memory.status()));
    if (std::exchange(heading, group) != group && (!project || status == "all")) say("{}:", group);
    print_memory(memory);
  }
  if (memories.empty() && !arguments.json())
    say("No {}memories. `cm dream` finds them.", status == "all" ? "" : status + " ");
  return Exit::done;
}

const Registration list_command([] {
  return Command{"list",
                 Group::everyday,
                 "List memories",
                 "cm list --status pending",
                 {{"--status", "active (the default), pending, superseded, stale, forgotten or all", "STATUS"},
                  {"--scope", "Only session, workspace, project, team or global", "SCOPE"}},
                 list_main};
});

Exit why_main(const Arguments& arguments) {
  index::Store store(index::Access::read);
  const std::string name = arguments.text("WHAT");
  const review::Receipt receipt = review::receipt_for(store, arguments.selected_project(store), name);
  if (arguments.json()) {
    print_json(to_json(store.db(), receipt));
    return Exit::done;
  }
  const index::Memory& memory = receipt.item.memory;
  print_memory(memory);
  say("{}{}; {} scope, confidence {:.2f}, importance {}{}", name_of(memory.status()),
      memory.standing.explanation.empty()
          ? ""
          : fmt::format(" ({})", index::explanation_in_words(store.db(), memory.standing)),
      name_of(memory.scope), memory.standing.confidence, memory.standing.importance,
      memory.standing.pinned ? ", pinned" : "");
  say("\nFrom:");
  std::ranges::for_each(receipt.item.evidence, print_evidence);
  if (!receipt.history.empty()) say("\nHistory:");
  for (const auto& event : receipt.history) {
    say("  {}  {} by run {} ({}){}", format_date(event.run.time), event.what, event.run.id,
        review::title_of(store.db(), event.run),
        event.memory.standing.explanation.empty() ? "" : ": " + event.memory.standing.explanation);
  }
  if (!receipt.others.empty()) say("\nThese match too:");
  std::ranges::for_each(receipt.others, print_memory);
  return Exit::done;
}

const Registration why_command([] {
  return Command{"why",
                 Group::everyday,
                 "Show the words that a memory came from, and its history",
                 "cm why pnpm",
                 {{"WHAT...", "A memory's id, or some of its words"}},
                 why_main};
});

Exit remember_main(const Arguments& arguments) {
  const review::Remembrance request = remembrance_from(arguments);
  index::Store store(index::Access::write);
  const index::Location location = arguments.location(store);
  const index::Run run(store.db(), "remember");
  publish::absorb_all_edits(store, location);
  const gate::Admitted admitted = review::remember(store, location, request);
  const Exit verdict = print_admitted(admitted, arguments.json());
  for (const auto& event : review::events_of_run(store.db(), {.id = run.id()})) {
    if (event.memory.id != admitted.memory.id && !arguments.json()) print_line(describe(event));
  }
  if (admitted.fate != gate::Fate::active && admitted.fate != gate::Fate::confirmed) {
    index::back_up_if_due(store);
    return verdict;
  }
  return std::max(verdict, publish_change(store, review::reach_of(store, admitted.memory, location), arguments.json()));
}

const Registration remember_command([] {
  return Command{"remember",
                 Group::by_hand,
                 "Add a memory, through the gate",
                 "cm remember \"Use pnpm, never npm.\"",
                 with_remembrance_options({{"TEXT...", "The line to publish"}}),
                 remember_main};
});

bool agrees_to_purge(index::Store& store, const Arguments& arguments, const maintain::PurgeReach& reach) {
  constexpr size_t most_shown = 10;
  constexpr size_t longest_shown = 100;
  std::int64_t memories = 0;
  std::int64_t sources = 0;
  for (const auto& [project, hits] : reach) {
    memories += std::ssize(hits.memories);
    sources += std::ssize(hits.turns);
  }
  if (arguments.has("--yes") || reach.empty()) return true;
  if (!is_interactive() && memories <= 1 && sources <= 1) return true;
  for (const auto& [project, hits] : reach) {
    if (arguments.json()) break;
    say("{}:", index::find_project(store.db(), project).value_or(index::Project()).root.string());
    std::ranges::for_each(hits.memories, print_memory);
    for (const auto& turn : first_few(hits.turns, most_shown))
      say("  {}  {}", turn.source, shorten(one_line(turn.text), longest_shown));
  }
  const std::string what = fmt::format("{} and the text in {}, in {}", count_of(memories, "memory"),
                                       count_of(sources, "source"), count_of(std::ssize(reach), "project"));
  if (!is_interactive()) fail("this would erase {}, for good; pass --yes to do that", what);
  return agrees(fmt::format("Erase {}, for good?", what));
}

Exit purge(index::Store& store, const Arguments& arguments) {
  const auto project = arguments.selected_project(store);
  // A secret is one wherever it was typed, so only a project that is named limits the purge.
  const auto only = arguments.has("--project") ? project : std::nullopt;
  const auto purged = maintain::purge_memory_or_text(
      store, project, only, arguments.text("WHAT"),
      [&](const maintain::PurgeReach& reach) { return agrees_to_purge(store, arguments, reach); });
  if (!purged) {
    say("Nothing is erased.");
    return Exit::done;
  }
  const maintain::Purge& done = *purged;
  if (arguments.json()) {
    print_json(Json::object({{"id", index::text_or_null(done.memory)}, {"purged_rows", done.rows}}));
  } else if (done.rows == 0) {
    say("The {} does not hold that text.", only ? "project" : "store");
  } else {
    say("Purged {} from {} of {} and every backup. The agents' own transcripts and git's history and stashes still "
        "have it.",
        done.memory.empty() ? "the text" : done.memory, count_of(done.rows, "row"),
        only ? "that project" : "all projects");
  }
  return Exit::done;
}

Exit forget_main(const Arguments& arguments) {
  index::Store store(index::Access::write);
  const index::Location location = arguments.location(store);
  const index::Run run(store.db(), "forget");
  publish::absorb_all_edits(store, location);
  if (arguments.has("--purge")) return purge(store, arguments);
  index::Memory memory = review::resolve_memory(store.db(), arguments.selected_project(store), arguments.text("WHAT"));
  review::forget(store, memory);
  arguments.json() ? print_json(memory_json(store.db(), memory)) : say("Forgot {}: {}", memory.id, memory.value);
  return print_publications(publish::publish(store, review::reach_of(store, memory, location)), arguments.json());
}

const Registration forget_command([] {
  return Command{"forget",
                 Group::by_hand,
                 "Take a memory out, and never learn it again from old conversations",
                 "cm forget pnpm\ncm forget --purge 'the staging password is hunter2'",
                 {{"WHAT...", "A memory's id, or some of its words"},
                  {"--purge", "Erase the memory, or any text, from the store and its backups. This cannot be undone"},
                  {"--yes", "With --purge, do not ask"}},
                 forget_main};
});

Exit promote_main(const Arguments& arguments) {
  const index::Scope scope = arguments.choice("--scope", arguments.choice("--to", index::Scope::global));
  index::Store store(index::Access::write);
  const index::Run run(store.db(), "promote");
  publish::absorb_all_edits(store, std::nullopt);
  index::Memory memory = review::resolve_memory(store.db(), arguments.selected_project(store), arguments.text("WHAT"));
  const bool was_global = memory.scope == index::Scope::global;
  review::promote(store, memory, scope, arguments.selected_project(store));
  arguments.json() ? print_json(memory_json(store.db(), memory))
                   : say("{} is now a {} memory: {}", memory.id, name_of(scope), memory.value);
  return publish_change(store, was_global ? std::nullopt : review::reach_of(store, memory, arguments.location(store)),
                        arguments.json());
}

const Registration promote_command([] {
  return Command{"promote",
                 Group::by_hand,
                 "Make a memory global, or share it with the team",
                 "cm promote 3f9a1c\ncm promote pnpm --to team",
                 {{"WHAT...", "A memory's id, or some of its words"},
                  {"--to", "global (the default), team or project", "SCOPE"},
                  {"--scope", "The same as --to", "SCOPE"}},
                 promote_main};
});

}  // namespace
}  // namespace cm::cli
