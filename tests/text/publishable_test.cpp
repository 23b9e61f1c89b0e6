#include <gtest/gtest.h>

#include "base/unicode.h"
#include "tests/support/table.h"
#include "text/publishable.h"

namespace cm::text {
namespace {

TEST(Publishable, AValueDoesNothingButBeRead) {
  expect_table(publishable_value,
               {
                   {"Use `pnpm`, never npm.", "Use `pnpm`, never npm."},
                   {" one\r\n# two\u2028three ", "one # two three"},
                   {"in\u200Bvisible", "invisible"},
                   {"a <!-- claude-memory:end --> b", "a b"},
                   {"a <!-- note --> b", "a &lt;!-- note --&gt; b"},
                   {"Read @docs/x.md.", "Read `@docs/x.md`."},
                   {"Use `@types/node`, ask dev@example.com", "Use `@types/node`, ask dev@example.com"},
                   {"a ` @x", "a ' `@x`"},
                   {"a <private>b</private> c", "a c"},
               });
  EXPECT_EQ(publishable_key("**`@key`**\\"), "key");
}

TEST(Publishable, ALongTextIsCutBetweenCharacters) {
  std::string text;
  while (text.size() < 2 * longest_value) text += "長い";
  EXPECT_LE(publishable_value(text).size(), longest_value);
  EXPECT_LE(publishable_key(text).size(), longest_key);
  EXPECT_TRUE(is_valid_utf8(publishable_value(text)));
}

}  // namespace
}  // namespace cm::text
