#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/projects.h"
#include "index/vocabulary.h"

namespace cm {

// The best grounded open idea for an article that no note has come to cover, and whose file is free.
std::optional<Idea> next_to_draft(Store& store, const Vocabulary& vocabulary, const Location& location);

// What can be drafted without a model: headings, the figures and the evidence.
std::string outline_of(Store& store, const Idea& idea);

// Two of its parts.
std::string front_matter_of(const Idea& idea);
std::string evidence_list(const std::vector<Evidence>& evidence);

}  // namespace cm
