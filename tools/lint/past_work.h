// What a project's latest conversations worked on, to tell how often a part of the instructions was needed.
#pragma once

#include <functional>
#include <vector>

#include "tools/lint/lint.h"

namespace cm::lint {

class PastWork {
 public:
  using Test = std::function<bool(const index::Turn&)>;

  // Of the conversations that read or wrote a file of the project, each with its subagents. The path of such a turn is
  // from the root of its checkout.
  explicit PastWork(const LintScope& scope);

  std::int64_t size() const { return std::ssize(conversations_); }
  // The first turn that passes, from each conversation that has one and none that passes `unless`. Newest first.
  std::vector<index::Evidence> where(const Test& test, const Test& unless = {}) const;

 private:
  struct Part {
    index::Source source;
    std::vector<index::Turn> turns;
  };
  std::vector<std::vector<Part>> conversations_;
};

}  // namespace cm::lint
