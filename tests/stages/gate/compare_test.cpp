#include <gtest/gtest.h>

#include "index/importance.h"
#include "index/store.h"
#include "stages/gate/compare.h"
#include "stages/gate/stance.h"
#include "stages/gate/standing.h"
#include "tests/support/table.h"

namespace cm::gate {
namespace {

TEST(Gate, ReadsWhatAStatementIsAgainst) {
  const auto negated = [](const char* statement) {
    const auto words = text::words_of(statement);
    const auto stances = stances_of(statement, words, false);
    Strings found;
    for (size_t at = 0; at < words.size(); ++at) {
      if (stances[at].stance == Stance::negative && !stances[at].is_cue) found.push_back(words[at].text);
    }
    return with_bars(found);
  };
  expect_table(negated, {
                            {"Use pnpm instead of npm", "npm"},
                            {"Never npm; use pnpm", "npm"},
                            {"Never npm, yarn or bun", "npm|yarn|or|bun"},
                            {"Never npm, use pnpm", "npm"},
                            {"Pass --no-verify", ""},
                        });
}

TEST(Gate, ComparesTwoStatements) {
  index::Store store(index::Access::read);
  const index::Vocabulary vocabulary(store.db());
  const ClaimReader reader(vocabulary);
  const auto verdict = [&](const char* candidate) {
    return name_of(compare_statements(reader, candidate, "Use pnpm, never npm.").relation);
  };
  expect_table(verdict, {
                            {"Use pnpm instead of npm.", "duplicate"},
                            {"Use npm.", "conflict"},
                            {"Never use pnpm.", "conflict"},
                            {"Store timestamps in UTC.", "new"},
                        });
}

TEST(Importance, UseCountsAlikeForEntriesAndMemories) {
  for (const auto& [uses, points] : {std::pair(0, 0), {2, 0}, {3, 1}, {9, 1}, {10, 2}, {1000, 2}}) {
    const std::vector<Case> guess{{.sightings = {{.time = 1}}, .uses = uses}};
    EXPECT_EQ(standings_of(guess, {}).front().importance, 2 + points) << uses;
    EXPECT_EQ(index::rate_importance({.uses = uses}).score, 4 + points) << uses;
  }
  EXPECT_EQ(index::score_of({{9}, {4}}), 10);
  EXPECT_EQ(index::score_of({{-2}, {5, false}}), 1);
}

}  // namespace
}  // namespace cm::gate
