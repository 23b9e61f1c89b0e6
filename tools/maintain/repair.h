#pragma once

#include <optional>
#include <string>

#include "base/places.h"

namespace cm::maintain {

// What is wrong with the store, if anything. Throws for one from a newer cm, which is not ours to judge.
std::optional<std::string> store_damage(const Places& places);

struct Repair {
  Path backup;  // empty if none was sound
  bool had_ledger = false;
  Path damaged;  // where the old store now is
  std::int64_t sources = 0;
};

// Builds a store from the newest sound backup and the ledger, puts it in the place of the old one, and reads and
// dreams what came since.
Repair repair_store(const Places& places);

}  // namespace cm::maintain
