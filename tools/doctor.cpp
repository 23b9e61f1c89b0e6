#include "stages/maintain/doctor.h"

#include "stages/maintain/repair.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm {
namespace {

Diagnosis repair() {
  const Places places = Places::from_environment();
  if (!store_damage(places)) return {"repair", Health::ok, "the store needs none"};
  const Repair done = repair_store(places);
  std::string detail =
      done.backup.empty() ? "no backup was sound, so the store is new" : "restored " + done.backup.string();
  detail +=
      done.had_ledger ? ", with all memories and tombstones as they last were" : ", without later changes by hand";
  detail += fmt::format("; dreamt {}", count_of(done.sources, "source"));
  if (!done.damaged.empty()) detail += fmt::format("; the old store is {}", done.damaged.string());
  return {"repair", done.had_ledger && !done.backup.empty() ? Health::ok : Health::note, detail};
}

void show(const Diagnosis& diagnosis, bool json) {
  if (json) {
    return print_json(Json::object({{"check", diagnosis.check},
                                    {"status", name_of(diagnosis.health)},
                                    {"detail", diagnosis.detail},
                                    {"fix", diagnosis.fix.empty() ? Json() : Json(diagnosis.fix)}}));
  }
  say("{:<9}{:<13}{}", name_of(diagnosis.health), diagnosis.check, diagnosis.detail);
  if (!diagnosis.fix.empty()) say("{:<22}Fix: {}", "", diagnosis.fix);
}

Exit run(const Arguments& arguments) {
  if (arguments.has("--repair")) show(repair(), arguments.json());
  Exit exit = Exit::done;
  for (const Diagnosis& diagnosis : examine()) {
    show(diagnosis, arguments.json());
    if (diagnosis.health == Health::problem) exit = Exit::refused;
  }
  return exit;
}

const Registration registration([] {
  return Command{"doctor",
                 Group::set_up,
                 "Check the store, the hooks and the schedule, and name each fix",
                 "cm doctor\ncm doctor --repair",
                 {{"--repair", "Restore a damaged store from its backups and catch up"}},
                 run};
});

}  // namespace
}  // namespace cm
