// Keeping the memories true, and the store small and sound.
#include <algorithm>

#include "index/embeddings/turn_vectors.h"
#include "index/record_json.h"
#include "stages/consolidate/consolidate.h"
#include "stages/consolidate/global_proposals.h"
#include "stages/gate/topic_meaning.h"
#include "stages/night/garbage.h"
#include "stages/night/night.h"
#include "stages/review/history.h"
#include "tools/cli/command.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"
#include "tools/maintain/doctor.h"
#include "tools/maintain/repair.h"

namespace cm::cli {
namespace {

Exit consolidate_main(const Arguments& arguments) {
  index::Store store(arguments.has("--dry-run") ? index::Access::rehearse : index::Access::write);
  const auto selection = arguments.selection(store);
  const index::Run run(store.db(), "consolidate");
  const Strings notes = publish::absorb_all_edits(store, selection);
  consolidate::consolidate(store, selection);
  embeddings::embed_new_turns(store, arguments.selected_project(store));
  gate::embed_new_sections(store);
  const std::vector<review::MemoryEvent> events = review::events_of_run(store.db(), {.id = run.id()});
  if (!arguments.json()) std::ranges::for_each(notes, print_line);
  for (const auto& event : events) arguments.json() ? print_json(to_json(event)) : print_line(describe(event));
  for (const auto& memory : consolidate::global_proposals(store.db(), arguments.selected_project(store))) {
    const review::MemoryEvent proposal{.memory = memory, .what = "proposed for global"};
    arguments.json() ? print_json(to_json(proposal)) : print_line(describe(proposal));
  }
  if (events.empty() && !arguments.json()) say("Nothing to merge or retire.");
  return Exit::done;
}

const Registration consolidate_command([] {
  return Command{"consolidate",
                 Group::stages,
                 "Merge repeats, settle conflicts and retire what is stale",
                 "cm consolidate && cm publish",
                 {{"--dry-run", "Show the changes and make none"}},
                 consolidate_main};
});

Exit gc_main(const Arguments& arguments) {
  const bool dry = arguments.has("--dry-run");
  index::Store store(dry ? index::Access::rehearse : index::Access::write);
  const night::Sweep done = night::collect_garbage(store);
  if (arguments.json()) {
    print_json(Json::object({{"turns", done.turns},
                             {"records", done.records},
                             {"compressed", done.compressed},
                             {"bytes_before", done.bytes_before},
                             {"bytes_after", done.bytes_after}}));
  } else {
    const auto megabytes = [](std::int64_t bytes) { return static_cast<double>(bytes) / 1e6; };
    say("{} {} and {}, and {} {}: from {:.1f} MB to {:.1f} MB.", dry ? "Would drop" : "Dropped",
        count_of(done.turns, "old turn"), count_of(done.records, "old record"), dry ? "compress" : "compressed",
        count_of(done.compressed, "long turn"), megabytes(done.bytes_before), megabytes(done.bytes_after));
  }
  return Exit::done;
}

const Registration gc_command([] {
  return Command{"gc",
                 Group::set_up,
                 "Drop and compress old history, as the retention settings say",
                 "cm gc --dry-run",
                 {{"--dry-run", "Say what would go and change nothing"}},
                 gc_main};
});

maintain::Diagnosis repair() {
  const Places places = Places::from_environment();
  if (!maintain::store_damage(places)) return {"repair", maintain::Health::ok, "the store needs none"};
  const maintain::Repair done = maintain::repair_store(places);
  std::string detail =
      done.backup.empty() ? "no backup was sound, so the store is new" : "restored " + done.backup.string();
  detail +=
      done.had_ledger ? ", with all memories and tombstones as they last were" : ", without later changes by hand";
  detail += fmt::format("; dreamt {}", count_of(done.sources, "source"));
  if (!done.damaged.empty()) detail += fmt::format("; the old store is {}", done.damaged.string());
  return {"repair", done.had_ledger && !done.backup.empty() ? maintain::Health::ok : maintain::Health::note, detail};
}

void show(const maintain::Diagnosis& diagnosis, bool json) {
  if (json) {
    return print_json(Json::object({{"check", diagnosis.check},
                                    {"status", name_of(diagnosis.health)},
                                    {"detail", diagnosis.detail},
                                    {"fix", index::text_or_null(diagnosis.fix)}}));
  }
  say("{:<9}{:<13}{}", name_of(diagnosis.health), diagnosis.check, diagnosis.detail);
  if (!diagnosis.fix.empty()) say("{:<22}Fix: {}", "", diagnosis.fix);
}

Exit doctor_main(const Arguments& arguments) {
  if (arguments.has("--repair")) show(repair(), arguments.json());
  Exit exit = Exit::done;
  for (const maintain::Diagnosis& diagnosis : maintain::examine()) {
    show(diagnosis, arguments.json());
    if (diagnosis.health == maintain::Health::problem) exit = Exit::refused;
  }
  return exit;
}

const Registration doctor_command([] {
  return Command{"doctor",
                 Group::set_up,
                 "Check the store, the hooks and the schedule, and name each fix",
                 "cm doctor\ncm doctor --repair",
                 {{"--repair", "Restore a damaged store from its backups and catch up"}},
                 doctor_main};
});

}  // namespace
}  // namespace cm::cli
