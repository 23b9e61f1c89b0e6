// Changes to a stored turn, which its sightings follow. No decision is lost.
#pragma once

#include "index/database.h"
#include "index/records.h"

namespace cm::index {

// Each of these has the rules dream the source again.
void discard_turn(Database& db, const Turn& turn);
void attribute_turn(Database& db, const Turn& turn, Origin origin);
void narrow_turn(Database& db, const Turn& turn, std::string_view text, std::string_view detail);
void rewind_turn(Database& db, const Turn& turn, bool is_rewound);

// For two turns with the same words.
void move_receipts(Database& db, const Turn& from, const Turn& to);
// Unless another turn has it.
void set_fingerprint(Database& db, const Turn& turn, std::int64_t fingerprint);

}  // namespace cm::index
