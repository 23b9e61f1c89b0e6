#include "stages/maintain/repair.h"

#include "base/error.h"
#include "index/recovery.h"
#include "index/runs.h"
#include "stages/dream/dream.h"
#include "stages/maintain/backups.h"
#include "stages/read/privacy.h"
#include "stages/read/read.h"

namespace cm {
namespace {

constexpr auto database_suffixes = std::to_array({"-wal", "-shm", ""});

// While it exists a repair is unfinished, and the ledger in it is the one to go by.
Path repair_folder(const Places& places) {
  return backup_folder(places) / "repair";
}

Path unpack_sound_backup(const Places& places, const Path& database) {
  for (const Path& backup : full_backups(places)) {
    try {
      unpack_backup(backup, database);
      if (const auto damage = damage_in(database, Depth::indexes)) fail("{}", *damage);
      return backup;
    } catch (const Error& error) {
      warn(fmt::format("the backup {} is no use: {}", backup.filename().string(), error.what()));
    }
  }
  fs::remove(database);
  return {};
}

void restore_files(const Places& places, Repair& repair) {
  const Path work = repair_folder(places);
  make_private_folder(work);
  const auto lock = FileLock::wait_for(places.data / "store.lock");
  if (is_file(ledger_file(places)) && !is_file(work / "ledger.db")) {
    fs::copy(ledger_file(places), work / "copy", fs::copy_options::overwrite_existing);
    fs::rename(work / "copy", work / "ledger.db");
  }
  repair.backup = unpack_sound_backup(places, work / "store.db");
  if (is_file(places.store_file())) repair.damaged = backup_folder(places) / "damaged.db";
  for (const char* suffix : database_suffixes) {
    const Path old = places.store_file().string() + suffix;
    const Path aside = backup_folder(places) / fmt::format("damaged.db{}", suffix);
    is_file(old) ? fs::rename(old, aside) : void(fs::remove(aside));
  }
  if (!repair.backup.empty()) fs::rename(work / "store.db", places.store_file());
}

// Of the projects that the store knows: repairing is no reason to index others.
void read_again(Store& store) {
  const std::vector<Project> known = all_projects(store.db());
  for (const auto& project : known) {
    const Survey survey = survey_sources(store, working_location(store.db(), project), 0);
    read_sources(store, survey.pending, [](const ReadResult& /*result*/) { return true; });
  }
  relink_evidence(store.db());
}

void catch_up(Store& store, Repair& repair) {
  store.settings.override_with("model.backend", "none");
  const Run run(store.db(), "doctor --repair");
  for (const auto& location : enrolled_locations(store.db())) {
    repair.sources += dream(store, {.selection = location}).sources;
  }
}

}  // namespace

std::optional<std::string> store_damage(const Places& places) {
  const Path file = places.store_file();
  if (const int format = format_of_file(file); format > store_format()) {
    fail("{} has format {}, and this cm reads up to {}: upgrade cm", file.string(), format, store_format());
  }
  if (is_folder(repair_folder(places))) return "a repair was cut short";
  if (auto damage = is_file(file) ? damage_in(file, Depth::indexes) : std::nullopt) return damage;
  Store store(Access::read);
  if (has_lost_its_past(store)) return fmt::format("{} was deleted or emptied since its last backup", file.string());
  return std::nullopt;
}

Repair repair_store(const Places& places) {
  Repair repair;
  restore_files(places, repair);
  Store store(Access::write);
  const Path ledger = repair_folder(places) / "ledger.db";
  repair.had_ledger = is_file(ledger) && !damage_in(ledger, Depth::pages) && format_of_file(ledger) > 0;
  if (repair.had_ledger) {
    for (const auto& source : apply_ledger(store.db(), ledger)) hide_source(store, source);
  } else {
    fs::remove(ledger_file(places));
  }
  // A sound store that took the place of a lost one may have published what the lost one had forgotten.
  if (!repair.damaged.empty() && !damage_in(repair.damaged, Depth::indexes)) forget_blocks(store.db());
  read_again(store);
  fs::remove_all(repair_folder(places));
  catch_up(store, repair);
  return repair;
}

}  // namespace cm
