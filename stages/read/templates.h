// Finds the text that a program puts into conversation after conversation.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "index/records.h"

namespace cm::read {

struct TemplateUse {
  size_t prompt = 0;
  std::string own_words;    // before or after the template; empty if it is all there is
  std::string boilerplate;  // empty for a form, in which the two are mixed
};

// Among those of a project's prompts that are still taken for a person's.
std::vector<TemplateUse> find_templates(std::span<const index::Turn> prompts);

}  // namespace cm::read
