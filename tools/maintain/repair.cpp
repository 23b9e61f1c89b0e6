#include "tools/maintain/repair.h"

#include "base/error.h"
#include "index/backups.h"
#include "index/purge.h"
#include "index/recovery.h"
#include "index/runs.h"
#include "stages/night/night.h"
#include "stages/read/read.h"

namespace cm::maintain {
namespace {

constexpr auto database_suffixes = std::to_array({"-wal", "-shm", ""});

// While it exists a repair is unfinished, and the ledger in it is the one to go by.
Path repair_folder(const Places& places) {
  return index::backup_folder(places) / "repair";
}

Path unpack_sound_backup(const Places& places, const Path& database) {
  for (const char* suffix : database_suffixes)
    fs::remove(database.string() + suffix);  // of a repair that was cut short
  for (const Path& backup : index::full_backups(places)) {
    try {
      index::unpack_backup(backup, database);
      if (const auto damage = index::damage_in(database, index::Depth::indexes)) fail("{}", *damage);
      return backup;
    } catch (const Error& error) {
      warn(fmt::format("the backup {} is no use: {}", backup.filename().string(), error.what()));
    }
  }
  fs::remove(database);
  return {};
}

// In the ledger's own format, which is never older than the backup's. Gives the sources that it says are private.
Strings apply_ledger_to(const Path& database, const Path& ledger, Repair& repair) {
  const int format =
      is_file(ledger) && !index::damage_in(ledger, index::Depth::pages) ? index::format_of_file(ledger) : 0;
  repair.had_ledger = format > 0 && format >= index::format_of_file(database);
  if (!repair.had_ledger) return {};
  index::Database db(database);
  index::migrate(db, database, format);
  return index::apply_ledger(db, ledger);
}

Strings restore_files(const Places& places, Repair& repair) {
  const Path work = repair_folder(places);
  make_private_folder(work);
  const auto lock = FileLock::wait_for(places.lock_file());
  if (is_file(index::ledger_file(places)) && !is_file(work / "ledger.db")) {
    fs::copy(index::ledger_file(places), work / "copy", fs::copy_options::overwrite_existing);
    fs::rename(work / "copy", work / "ledger.db");
  }
  repair.backup = unpack_sound_backup(places, work / "store.db");
  Strings private_sources = apply_ledger_to(work / "store.db", work / "ledger.db", repair);
  if (is_file(places.store_file())) repair.damaged = index::backup_folder(places) / "damaged.db";
  for (const char* suffix : database_suffixes) {
    const Path old = places.store_file().string() + suffix;
    const Path aside = index::backup_folder(places) / fmt::format("damaged.db{}", suffix);
    is_file(old) ? fs::rename(old, aside) : void(fs::remove(aside));
  }
  if (is_file(work / "store.db")) fs::rename(work / "store.db", places.store_file());
  return private_sources;
}

// Of the projects that the store knows: repairing is no reason to index others.
void read_again(index::Store& store) {
  for (const auto& location : index::working_locations(store.db())) {
    const read::Survey survey = read::survey_sources(store, location, 0);
    read::read_sources(store, survey.pending, [](const read::ReadResult& /*result*/) { return true; });
  }
  index::relink_evidence(store.db());
}

void catch_up(index::Store& store, Repair& repair) {
  store.settings.override_with("model.backend", "none");
  const index::Run run(store.db(), "doctor --repair");
  for (const auto& location : index::enrolled_locations(store.db())) {
    repair.sources += night::dream(store, {.selection = location}).sources;
  }
}

}  // namespace

std::optional<std::string> store_damage(const Places& places) {
  const Path file = places.store_file();
  if (const int format = index::format_of_file(file); format > index::store_format()) {
    fail("{} has format {}, and this cm reads up to {}: upgrade cm", file.string(), format, index::store_format());
  }
  if (is_folder(repair_folder(places))) return "a repair was cut short";
  if (auto damage = is_file(file) ? index::damage_in(file, index::Depth::indexes) : std::nullopt) return damage;
  index::Store store(index::Access::read);
  if (index::has_lost_its_past(store))
    return fmt::format("{} was deleted or emptied since its last backup", file.string());
  return std::nullopt;
}

Repair repair_store(const Places& places) {
  Repair repair;
  const Strings private_sources = restore_files(places, repair);
  index::Store store(index::Access::write);
  for (const auto& source : private_sources) index::hide_source(store, source);
  if (!repair.had_ledger) fs::remove(index::ledger_file(places));
  // A sound store that took the place of a lost one may have published what the lost one had forgotten.
  if (!repair.damaged.empty() && !index::damage_in(repair.damaged, index::Depth::indexes))
    index::forget_blocks(store.db());
  read_again(store);
  fs::remove_all(repair_folder(places));
  catch_up(store, repair);
  return repair;
}

}  // namespace cm::maintain
