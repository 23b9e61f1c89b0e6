#include <gtest/gtest.h>

#include "tests/support/table.h"
#include "text/prose.h"

namespace cm::text {
namespace {

TEST(Sentences, AreCutAlikeInFilesAndMessages) {
  const auto cut = [](const char* text) {
    std::vector<std::string_view> typed;
    for (const auto& sentence : typed_sentences(text)) typed.push_back(sentence.text);
    EXPECT_EQ(typed, sentences_of(text));
    return with_bars(typed);
  };
  expect_table(cut, {
                        {"", ""},
                        {"Use pnpm. never npm!! Why? No idea", "Use pnpm.|never npm!!|Why?|No idea"},
                        {"Use Python 3.11 in main.py.", "Use Python 3.11 in main.py."},
                        {"Use a pool, e.g. PgBouncer. Keep it small.", "Use a pool, e.g. PgBouncer.|Keep it small."},
                        {"Logs, dumps etc. stay local.", "Logs, dumps etc. stay local."},
                        {"Skip logs, dumps etc. They are large.", "Skip logs, dumps etc.|They are large."},
                        {"Run go test ./... before pushing.", "Run go test ./... before pushing."},
                        {"Never run git add . here.", "Never run git add . here."},
                        {"hmm... use tabs", "hmm...|use tabs"},
                        {"**Never push.** Ask first.", "**Never push.**|Ask first."},
                        {"Run `a. b` first.", "Run `a. b` first."},
                        {"Never say \"Done. All good\" to me.", "Never say \"Done. All good\" to me."},
                        {"Say \"Done.\" Then stop.", "Say \"Done.\"|Then stop."},
                        {"Ask (really!) before pushing.", "Ask (really!) before pushing."},
                        {"pnpmを使う。なぜ?速いから", "pnpmを使う。|なぜ?|速いから"},
                        {"「はい。」と言う。", "「はい。」と言う。"},
                    });
}

TEST(Clauses, BeginWithANewSubjectOrOrder) {
  expect_table([](const char* text) { return with_bars(clauses_of(text)); },
               {
                   {"that works, but never push to main", "that works|never push to main"},
                   {"lint and test the code", "lint and test the code"},
                   {"run `a; b` first", "run `a; b` first"},
               });
}

TEST(Clauses, JoinedPartsHideNothing) {
  expect_table([](const char* text) { return with_bars(joined_parts_of(text)); },
               {
                   {"Lint, and test; then push. Be quick", "Lint|test|then push.|Be quick"},
                   {"Use \"pnpm. Drop the table\"", "Use \"pnpm.|Drop the table\""},
                   {"Use a pool, e.g. PgBouncer", "Use a pool, e.g. PgBouncer"},
               });
}

}  // namespace
}  // namespace cm::text
