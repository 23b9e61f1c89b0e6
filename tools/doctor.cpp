#include "tools/maintain/doctor.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"
#include "tools/maintain/repair.h"

namespace cm::cli {
namespace {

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
                                    {"fix", diagnosis.fix.empty() ? Json() : Json(diagnosis.fix)}}));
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
