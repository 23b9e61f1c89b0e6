// Reading the commits of a checkout.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/git.h"

namespace cm {

// Its texts are valid UTF-8.
struct Commit {
  std::string hash;
  Time authored = 0;  // a rebase or a cherry-pick keeps this one
  Time committed = 0;
  std::string author_address;
  std::string subject;
  std::string body;
  std::string message;  // the two as they were written
  Strings files;        // from the checkout's root, byte for byte
};

struct CommitQuery {
  std::int64_t limit = 0;
  Time since = 0;  // when committed
  bool with_files = false;
};

// Those that lead to HEAD, newest first and without merges. Nothing if git fails, as it does before the first commit.
std::optional<std::vector<Commit>> commits_of(const Checkout& checkout, const CommitQuery& query);

struct Deletion {
  std::string path;
  Time time = 0;
};

// The files that the branch at `tip` has lost, newest first; some may be back. A renamed file loses its old path, and
// what another branch deleted is lost when that is merged. Nothing if git fails.
std::optional<std::vector<Deletion>> deletions_on(const Checkout& checkout, const std::string& tip);

}  // namespace cm
