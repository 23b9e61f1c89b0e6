#include "index/backups.h"

#include <zstd.h>

#include <algorithm>
#include <fstream>
#include <memory>

#include "base/error.h"
#include "index/recovery.h"
#include "index/retention.h"
#include "index/scrub.h"

namespace cm::index {
namespace {

constexpr const char* state_name = "backups";
constexpr Time least_gap = 20 * one_hour;  // so that a nightly run which starts a little early still gets its backup

// `step` turns some input into some output, and gives zstd's code: 0 at the end of a frame.
template <typename Step>
void transform_file(const Path& from, const Path& to, Step step) {
  std::ifstream in(from, std::ios::binary);
  std::ofstream out(to, std::ios::binary);
  std::string input(ZSTD_DStreamOutSize(), '\0');
  std::string output(ZSTD_CStreamOutSize(), '\0');
  size_t remaining = 1;
  while (in && out) {
    in.read(input.data(), std::ssize(input));
    ZSTD_inBuffer source{input.data(), static_cast<size_t>(in.gcount()), 0};
    for (bool more = true; more;) {
      ZSTD_outBuffer sink{output.data(), output.size(), 0};
      const size_t code = step(&sink, &source, in.eof());
      if (ZSTD_isError(code) != 0) fail("{}: {}", from.string(), ZSTD_getErrorName(code));
      if (sink.pos > 0 || source.size > 0) remaining = code;
      out.write(output.data(), static_cast<std::streamsize>(sink.pos));
      more = source.pos < source.size || (sink.pos == sink.size && code != 0);
    }
  }
  out.close();
  if (!out) fail("cannot write {}: {}", to.string(), errno_text(errno));
  if (remaining != 0) fail("{} cannot be read to its end", from.string());
}

void pack(const Path& database, const Path& backup) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  transform_file(database, backup, [&](ZSTD_outBuffer* sink, ZSTD_inBuffer* source, bool is_last) {
    return ZSTD_compressStream2(context.get(), sink, source, is_last ? ZSTD_e_end : ZSTD_e_continue);
  });
}

// Files are made in it and renamed out of it, so a killed run leaves no half of a backup.
ScratchFolder workshop_in(const Places& places) {
  return ScratchFolder(backup_folder(places) / "unfinished");
}

void save_ledger(Store& store) {
  const ScratchFolder workshop = workshop_in(store.places);
  write_ledger(store.db(), workshop / "ledger.db");
  fs::rename(workshop / "ledger.db", ledger_file(store.places));
}

void save_full_backup(Store& store, size_t keep) {
  const ScratchFolder workshop = workshop_in(store.places);
  {
    Database copy(workshop / "store.db");
    copy.execute_script("PRAGMA synchronous = OFF");  // it lives only until it is packed
    copy.copy_from(store.db());
  }
  std::vector<Path> older = full_backups(store.places);
  // Checking takes as long as copying, and matters only when a damaged copy would push a sound one out.
  if (!older.empty() && damage_in(workshop / "store.db", Depth::pages)) {
    fail("the store is damaged; run `cm doctor --repair`");
  }
  pack(workshop / "store.db", workshop / "store.db.zst");
  // Numbered, since a clock may jump back.
  const auto last = older.empty() ? std::nullopt : parse_integer(older.front().filename().string().substr(0, 6));
  const std::string name = fmt::format("{:06}-{}.db.zst", last.value_or(0) + 1, format_date(now()));
  fs::rename(workshop / "store.db.zst", backup_folder(store.places) / name);
  for (size_t index = keep - 1; index < older.size(); ++index) fs::remove(older[index]);
}

// Emptied and not removed, since this very run may be writing to one.
void empty_logs(const Places& places) {
  for (const Path& folder : {places.data, places.data / "hooks"}) {
    for (const auto& file : entries_of(folder)) {
      const Path name = file.path().filename();
      if (name == "last-error") fs::remove(file);
      if (name.extension() == ".log" && name != "usage.log" && is_file(file)) fs::resize_file(file, 0);
    }
  }
}

void back_up(Store& store) {
  Database& db = store.db();
  const auto keep = static_cast<size_t>(store.settings.integer("retention.backups"));
  if (keep == 0) return;
  if (has_lost_its_past(store)) {
    fail("they are of an earlier store; run `cm doctor --repair` to get it back, or delete {} to start afresh",
         backup_folder(store.places).string());
  }
  Json state = load_state(db, state_name);
  if (state.is_null()) save_state(db, state_name, state = Json::object());
  const Json before = state;
  const std::string signature = change_signature(db);
  const std::vector<Path> backups = full_backups(store.places);
  const Time age = backups.empty() ? 0 : now() - modified_time(backups.front());
  if (backups.empty() || (state["full"].text() != signature && std::abs(age) >= least_gap)) {
    save_full_backup(store, keep);
    state.set("full", signature);
  }
  if (state["ledger"].text() != signature || !is_file(ledger_file(store.places))) {
    save_ledger(store);
    state.set("ledger", signature);
  }
  if (state != before) save_state(db, state_name, state);
}

}  // namespace

Path backup_folder(const Places& places) {
  return places.data / "backups";
}

Path ledger_file(const Places& places) {
  return backup_folder(places) / "ledger.db";
}

std::vector<Path> full_backups(const Places& places) {
  std::vector<Path> backups;
  for (const auto& file : entries_of(backup_folder(places))) {
    if (file.path().string().ends_with(".db.zst")) backups.push_back(file);
  }
  std::ranges::reverse(backups);
  return backups;
}

bool has_lost_its_past(Store& store) {
  return load_state(store.db(), state_name).is_null() && is_file(ledger_file(store.places));
}

void unpack_backup(const Path& backup, const Path& database) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  transform_file(backup, database, [&](ZSTD_outBuffer* sink, ZSTD_inBuffer* source, bool /*is_last*/) {
    return ZSTD_decompressStream(context.get(), sink, source);
  });
}

void back_up_if_due(Store& store) {
  if (store.access() != Access::write) return;
  try {
    const bool replaces = backups_hold_purged_text(store.db()) && !has_lost_its_past(store) &&
                          !damage_in(store.places.store_file(), Depth::pages);
    replaces ? erase_old_copies(store) : back_up(store);
  } catch (const std::exception& error) {
    warn(fmt::format("the backups were not brought up to date: {}", error.what()));
  }
}

void erase_old_copies(Store& store) {
  fs::remove_all(backup_folder(store.places));
  delete_vectors(store.places);
  empty_logs(store.places);
  compact(store.db());
  set_backups_hold_purged_text(store.db(), false);
  back_up(store);
  if (store.db().integer("PRAGMA wal_checkpoint(TRUNCATE)") == 0) return;
  set_backups_hold_purged_text(store.db(), true);
  warn("another program is reading the store, so its files may hold the erased text until the next `cm dream`");
}

}  // namespace cm::index
