#include "stages/publish/git_trace.h"

#include <algorithm>

#include "base/git.h"
#include "base/hash.h"
#include "base/lists.h"

namespace cm::publish {
namespace {

constexpr size_t most_moves = 200;

Strings output_lines(const Checkout& checkout, Strings arguments) {
  const std::string output = checkout.git(std::move(arguments)).value_or("");
  const auto lines = split_lines(output);
  return {lines.begin(), lines.end()};
}

// Newest first, each as "COMMIT<tab>WHAT<tab>WHEN".
Strings moves_of(const Checkout& checkout) {
  return output_lines(checkout, {"reflog", "show", "--date=unix", "--format=%H%x09%gs%x09%gd", "HEAD", "--"});
}

// Oldest first.
Strings moves_since(const Checkout& checkout, const GitMark& since) {
  Strings moves = moves_of(checkout);
  const auto is_last_seen = [&](const std::string& move) { return hash_hex(move) == since.last_move; };
  const std::int64_t added = std::ssize(moves) - since.moves;
  // The count is off once git has expired old entries.
  const bool count_holds = added >= 0 && added < std::ssize(moves) && is_last_seen(*(moves.begin() + added));
  moves.erase(count_holds ? moves.begin() + added : std::ranges::find_if(moves, is_last_seen), moves.end());
  keep_first(moves, most_moves);
  std::ranges::reverse(moves);
  return moves;
}

std::string stashes_of(const Checkout& checkout) {
  return hash_hex(checkout.git({"reflog", "show", "--format=%H", "refs/stash", "--"}).value_or(""));
}

}  // namespace

GitMark git_mark(const Path& file) {
  const auto checkout = Checkout::containing(real_path(file).parent_path());
  if (!checkout) return {};
  const Strings moves = moves_of(*checkout);
  return {checkout->git_line({"rev-parse", "-q", "--verify", "HEAD"}), std::ssize(moves),
          moves.empty() ? "" : hash_hex(moves.front()), stashes_of(*checkout)};
}

GitTrace trace_change(const Path& file, const text::Block& block, const GitMark& since) {
  const Path real = real_path(file);
  const auto checkout = Checkout::containing(real.parent_path());
  if (!checkout) return {};
  const auto block_at = [&](const std::string& commit) {
    return (commit.empty() ? std::nullopt : text::try_find_block(checkout->file_at(commit, real)))
        .value_or(text::Block());
  };
  const text::Block committed = block_at("HEAD");
  bool git_touched_it = stashes_of(*checkout) != since.stashes && checkout->tracks(real);
  bool was_reset = false;
  Strings own_commits;
  std::vector<OwnCommit> changes;
  text::Block previous = block_at(since.head);
  for (const auto& move : moves_since(*checkout, since)) {
    const auto fields = split(move, '\t');
    const std::string commit(fields.front());
    text::Block next = block_at(commit);
    const bool differs = !next.says_same_as(previous);
    if (fields.at(1).starts_with("commit") && !fields.at(1).starts_with("commit (merge)")) {
      own_commits.push_back(commit);
      if (differs && !next.items.empty()) changes.push_back({previous, next, !git_touched_it && !was_reset});
    } else {
      git_touched_it = git_touched_it || differs;
      was_reset = was_reset || fields.at(1).starts_with("reset");
    }
    previous = std::move(next);
  }
  // The second: HEAD moved and left no entry, as the reflog is off.
  if (git_touched_it || !previous.says_same_as(committed)) return {Cause::git, committed, std::move(changes)};

  Strings versions =
      output_lines(*checkout, {"--literal-pathspecs", "log", "--all", "-n", "40", "--format=%H", "--", real});
  if (!since.head.empty()) versions.insert(versions.begin(), since.head);
  const bool was_stored = std::ranges::any_of(versions, [&](const std::string& commit) {
    if (contains(own_commits, commit)) return false;
    const auto version = text::try_find_block(checkout->file_at(commit, real));
    return version && version->says_same_as(block);
  });
  return {was_stored ? Cause::unclear : Cause::person, committed};
}

}  // namespace cm::publish
