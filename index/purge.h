// Removes what was stored before it became private, with all that rests on it.
#pragma once

#include <span>
#include <string_view>

#include "index/records.h"
#include "index/store.h"

namespace cm::index {

// Removes a source's turns, entry and evidence, the memories that rest on it alone, and their traces in the log.
void purge_source_text(Database& db, std::string_view source);
// The same for one turn, and for the source's entry, which may quote it. The source is dreamt again.
void purge_turn(Database& db, const Turn& turn);
// After a purge: clears the old pages from the write-ahead log. Does nothing inside a transaction.
void erase_purged_text(Database& db);

// Keeps a conversation, its forks and its subagents out for good, and purges what is stored of them. The source need
// not have been read yet. Needs a store open for `append` at least.
void hide_source(Store& store, std::string_view id, const Path& file = {});

// "Don't remember that": purges the typed turn before `request`, and what followed it.
void purge_exchange_before(Database& db, const Turn& request);

// Purges what is stored of the sources and projects that the user's own settings now exclude, and of the secrets that
// the patterns now know. Returns how many sources went.
std::int64_t purge_excluded(Store& store);

// For sources that were read after purge_excluded: it need not look through their turns next time.
void note_rules_applied(Store& store, std::span<const Source> read);

}  // namespace cm::index
