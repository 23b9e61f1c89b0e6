#pragma once

#include <chrono>
#include <optional>

#include "index/database.h"

namespace cm {

// One transaction around many small ones. A commit writes every index page that it touched, so committing each source
// of a backfill by itself costs more than storing it.
class GroupCommit {
 public:
  explicit GroupCommit(Database& db) : db_(db) { begin(); }

  // Call it between the small ones. Other writers wait for a fraction of a second at most.
  void commit_if_due() {
    if (Clock::now() - began_ < std::chrono::milliseconds(250)) return;
    commit();
    begin();
  }

  void commit() { transaction_->commit(); }

 private:
  using Clock = std::chrono::steady_clock;

  void begin() {
    transaction_.emplace(db_);
    began_ = Clock::now();
  }

  Database& db_;
  std::optional<Transaction> transaction_;
  Clock::time_point began_;
};

}  // namespace cm
