// The pool of topics. An idea is `pending` while open, `superseded` once a draft has been made of it, and
// `forgotten` once rejected.
#pragma once

#include <optional>
#include <vector>

#include "index/database.h"

namespace cm::index {

std::string idea_id(const Project& project, std::string_view title);

void save_idea(Database& db, const Idea& idea);
// Oldest first, in every status; of every project if none is given.
std::vector<Idea> list_ideas(Database& db, std::optional<RowId> project = std::nullopt);

// Why mining proposed an idea.
struct Grounds {
  double score = 0;
  std::vector<Evidence> evidence;
};

void save_grounds(Database& db, std::string_view idea, const Grounds& grounds);
// Nothing for an idea that was never mined.
std::optional<Grounds> grounds_of(Database& db, std::string_view idea);

// A draft that is not yet committed, chunk by chunk.
Strings draft_chunks(Database& db, RowId project, std::string_view slug);
void save_draft_chunks(Database& db, RowId project, std::string_view slug, const Strings& chunks);

}  // namespace cm::index
