#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/projects.h"
#include "index/vocabulary.h"

namespace cm::mine {

// The best grounded open idea for an article that no note has come to cover, and whose file is free.
std::optional<index::Idea> next_to_draft(index::Store& store, const index::Vocabulary& vocabulary,
                                         const index::Location& location);

// What can be drafted without a model: headings, the figures and the evidence.
std::string outline_of(index::Store& store, const index::Idea& idea);

// Two of its parts.
std::string front_matter_of(const index::Idea& idea);
std::string evidence_list(const std::vector<index::Evidence>& evidence);

}  // namespace cm::mine
