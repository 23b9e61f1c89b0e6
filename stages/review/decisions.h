// A person's answers to the inbox. They change the store under the living Run.
#pragma once

#include <string>
#include <vector>

#include "base/error.h"
#include "stages/review/history.h"
#include "stages/review/inbox.h"

namespace cm::review {

enum class Choice {
  accept,   // publishes it whatever the gate said, in place of the line shown beside it, or makes it global if asked
  both,     // the same, and that line stays
  edit,     // publishes it in a person's words, unless those clash with a published line: then it waits beside that
  reject,   // forgets all the wordings of its row; a blocked one leaves the queue, and a proposal is not made again
  restore,  // returns a rejected memory to the inbox, and publishes any other that was put away
  forget,
  promote,
  // The remedies of an ignored rule. There `accept` takes the first, `edit` rewords the line, `reject` keeps it
  // and hides the row, and `restore` shows that again.
  check,
  word,
  move,
};
constexpr auto names_of(Choice /*tag*/) {
  return std::to_array<std::string_view>(
      {"accept", "both", "edit", "reject", "restore", "forget", "promote", "check", "word", "move"});
}

// What a decision does beyond what its row shows.
struct SideEffect {
  enum class Kind { crowded_out, published, retired, repeated, contradicted };
  Kind kind = Kind::crowded_out;
  // If it is crowded out, perhaps the one decided on. A line of a person's own has only `id` and `value`.
  index::Memory memory;

  // "No room in the block, so left to topic files and recall"
  std::string_view in_words() const;
};

struct Answer {
  Choice choice = Choice::accept;
  std::string id;
  std::string seen;  // version_of() the item as it was shown; empty if it was only named
  std::string wording;
  index::Scope scope = index::Scope::global;  // to promote it to
  std::optional<Strings> agreed;  // the ids in the side effects that the person was told of; nothing allows any
};

struct Outcome {
  bool is_made = false;  // if not, it has a side effect that was not agreed to, and nothing has changed
  ReviewItem was;
  index::Memory is;
  std::vector<SideEffect> side_effects;
  std::optional<index::Location> reach;  // where to publish; nothing for everywhere
  std::optional<Remedy> remedy;          // that was taken
};

// Differs as soon as an answer to the item would mean something else.
std::string version_of(const ReviewItem& item);
// The published line that accepting the item takes away.
std::optional<index::Memory> replaced_by_accepting(const ReviewItem& item);

struct AlreadyDecided : Error {
  using Error::Error;
};
// Throws AlreadyDecided if the item is no longer as it was seen.
Outcome decide(index::Store& store, const index::Location& here, const Answer& answer);

struct Receipt {
  ReviewItem item;
  std::vector<MemoryEvent> history;
  std::vector<index::Memory> others;  // that the same words name
};

// By an id or some words, as memories_named() reads them. Throws if nothing matches.
Receipt receipt_for(index::Store& store, std::optional<index::RowId> project, std::string_view name);
// The memory's JSON with `history`.
Json to_json(index::Database& db, const Receipt& receipt);

}  // namespace cm::review
