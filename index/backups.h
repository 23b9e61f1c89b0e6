// Two kinds, in the folder `backups` beside the store: a few compressed copies of the whole store, at most one a day,
// and one small ledger (index/recovery.h) that follows every change.
#pragma once

#include <vector>

#include "index/store.h"

namespace cm::index {

// Costs one query if nothing has changed. Call it outside any transaction. A failure only warns.
void back_up_if_due(Store& store);

// Removes all that may still hold a text which the store has lost: backups, damaged stores that a repair set aside,
// free pages, the write-ahead log, vectors and logs. Then backs up anew.
void erase_old_copies(Store& store);

Path backup_folder(const Places& places);
Path ledger_file(const Places& places);
// Newest first.
std::vector<Path> full_backups(const Places& places);
// Whether the backups are of a store that has since been deleted or emptied.
bool has_lost_its_past(Store& store);

void unpack_backup(const Path& backup, const Path& database);

}  // namespace cm::index
