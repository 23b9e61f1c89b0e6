#include <gtest/gtest.h>

#include "tests/support/table.h"
#include "text/quote.h"

namespace cm::text {
namespace {

TEST(Quote, IsTheLiteralPartThatItCopies) {
  const auto found = [](const char* quote) {
    return find_quote("Well, DON’T  run `npm install` on the page.\nUse pnpm — always. 必ずテストする。", quote)
        .value_or("none");
  };
  expect_table(found, {
                          {"on the page.", "on the page."},
                          {"don't run npm install on", "DON’T  run `npm install` on"},
                          {"\"page. use pnpm - always!\"", "page.\nUse pnpm — always"},
                          {"テスト", "テスト"},
                          {"pag", "none"},
                          {"do run npm install", "none"},
                          {"use npm", "none"},
                          {"...", "none"},
                          {"", "none"},
                      });
}

}  // namespace
}  // namespace cm::text
