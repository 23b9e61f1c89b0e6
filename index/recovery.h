// What backups and repairs need of SQLite.
#pragma once

#include <string>

#include "index/database.h"

namespace cm::index {

enum class Depth { pages, indexes };
// What is wrong with a database file, or nothing if it is sound. Never throws.
std::optional<std::string> damage_in(const Path& file, Depth depth);
// 0 for a file that is empty or cannot be read.
int format_of_file(const Path& file);

// Changes whenever something is read, learnt, decided or enrolled.
std::string change_signature(Database& db);

// Text that leaves the store for privacy's sake must leave its backups too. Set in the transaction that removes it.
void set_backups_hold_purged_text(Database& db, bool hold);
bool backups_hold_purged_text(Database& db);

// The ledger is a small database of what no transcript can give back: memories with their receipts and tombstones,
// enrolments, and which conversations are private. `file` must not exist.
void write_ledger(Database& db, const Path& file);
// Puts a ledger's rows in the place of the store's, which may be older. Gives the ids of the private sources.
Strings apply_ledger(Database& db, const Path& file);
// The blocks in the files are then met as if for the first time, so no difference passes for a person's edit.
void forget_blocks(Database& db);
// After apply_ledger, and once the transcripts are read again: points each receipt at its turn's new id.
void relink_evidence(Database& db);

}  // namespace cm::index
