// What waits for a person's decision, best first.
#pragma once

#include <optional>
#include <vector>

#include "base/error.h"
#include "index/store.h"
#include "stages/review/ignored.h"

namespace cm::review {

// How many rows a person is shown and told of. The rest lie dormant, and rise when they are seen again.
inline constexpr size_t inbox_size = 10;

enum class Question {
  pending,     // a memory that may be worth publishing
  questioned,  // a line that a person accepted or wrote, and has since spoken against
  blocked,     // what the gate called a duplicate
  global,      // a preference seen in several projects
  ignored,     // a loaded rule that was said again or broken; `memory` holds the row's id and the rule
  topic,       // never in the queue, but it can be rejected; `memory` holds its id, its title as `key` and its angle
};
constexpr auto names_of(Question /*tag*/) {
  return std::to_array<std::string_view>({"pending", "questioned", "blocked", "global", "ignored", "topic"});
}

struct ReviewItem {
  Question question = Question::pending;
  index::Memory memory;                   // its standing says why it is here
  std::vector<index::Evidence> evidence;  // with that of `alike`
  std::optional<index::Memory> other;     // that it repeats or would replace
  Strings alike;                          // ids of waiting memories that say the same in other words
  bool needs_no_row = false;              // it is blocked, or another row stands for it
  std::optional<IgnoredRule> ignored;
};

ReviewItem item_for(index::Database& db, index::Memory memory);

// A memory's JSON with `kind`, `conversations` and `conflicts`. An ignored rule has `memory`, `repeats`, `breaches` and
// `remedies` too.
Json to_json(index::Database& db, const ReviewItem& item);

// All of it, with what needs no row last. Of every project if none is given.
std::vector<ReviewItem> review_queue(index::Store& store, std::optional<index::RowId> project);
// Its first rows.
std::vector<ReviewItem> inbox(index::Store& store, std::optional<index::RowId> project, size_t most = inbox_size);

struct NoSuchItem : Error {
  using Error::Error;
};
// By the id, or a unique start of it, of anything in the queue or any other memory. Throws if there is none.
ReviewItem find_review_item(index::Store& store, std::string_view id);
// With `alike`, as its row has it. That takes ranking all that waits.
ReviewItem with_other_wordings(index::Store& store, ReviewItem item);

}  // namespace cm::review
