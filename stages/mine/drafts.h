// A draft is gathered in the store, chunk by chunk, and becomes a file only by passing the gate.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "stages/gate/topics.h"

namespace cm::mine {

// Both throw for a slug that is more than a plain name, and the second for a file that exists.
Path draft_file(const index::Store& store, const index::Location& location, std::string_view slug);
Path free_draft_file(const index::Store& store, const index::Location& location, std::string_view slug);

// Creates a file that is not there, not even as a link, and logs it under the living Run.
void create_file(index::Store& store, const Path& file, const std::string& content);

struct Appended {
  bool was_retry = false;
  size_t chunks = 0;
  size_t bytes = 0;
};
// With a `number`, from 1, the chunk replaces the one that had it.
Appended append_to_draft(index::Store& store, const index::Location& location, std::string_view slug,
                         std::string_view chunk, std::optional<size_t> number);
void discard_draft(index::Store& store, const index::Location& location, std::string_view slug);

struct Committed {
  gate::Judgement judgement;  // unless it allows, nothing was written and the chunks are kept
  Path file;
  std::optional<index::Idea> closed;
};
// Throws for a draft that is empty or cut short, and for a file that exists. Without an `idea_name` it closes the idea
// that the slug names, or else the open one that the draft matches.
Committed commit_draft(index::Store& store, const index::Vocabulary& vocabulary, const index::Location& location,
                       std::string_view slug, std::string_view idea_name);
// The same for a text that is already whole. `own` is the idea that it was written from.
Committed commit_text(index::Store& store, const index::Vocabulary& vocabulary, const index::Location& location,
                      std::string_view slug, std::string text, const std::optional<index::Idea>& own);
// What that would decide; writes nothing.
Committed judge_draft(gate::TopicGate& gate, index::Store& store, const index::Location& location,
                      const text::Article& draft, std::optional<index::Idea> own);

// Short enough for a file's name.
std::string slug_of_idea(const index::Idea& idea);
// By its id or its slug. The second throws if there is none.
std::optional<index::Idea> idea_named(index::Store& store, const index::Location& location, std::string_view name);
index::Idea topic_named(index::Store& store, const index::Location& location, std::string_view name);

}  // namespace cm::mine
