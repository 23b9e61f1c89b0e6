#include "base/diff.h"

#include <gtest/gtest.h>

#include <random>

#include "base/strings.h"

namespace cm {
namespace {

std::string a_line_each(std::string_view letters) {
  std::string text;
  for (const char letter : letters) text += {letter, '\n'};
  return text;
}

std::string patched(const std::string& letters, const std::string& diff) {
  std::string result;
  size_t used = 0;
  for (const auto line : split_lines(diff)) {
    if (line.starts_with("@@")) {
      const size_t first = std::stoul(std::string(line.substr(4)));
      for (; used + 1 < first; ++used) result += letters.at(used);
    } else if (line.size() == 2) {
      if (line[0] != '+' && letters.at(used++) != line[1]) return "does not apply";
      if (line[0] != '-') result += line[1];
    }
  }
  return result + letters.substr(used);
}

TEST(Diff, ShowsEachChangeWithThreeLinesAround) {
  EXPECT_EQ(unified_diff("f", a_line_each("abcdefghijkl"), a_line_each("aXcdefghikl")),
            "--- f\n+++ f\n@@ -1,5 +1,5 @@\n a\n-b\n+X\n c\n d\n e\n@@ -7,6 +7,5 @@\n g\n h\n i\n-j\n k\n l\n");
  EXPECT_EQ(unified_diff("f", std::nullopt, "a\n"), "--- /dev/null\n+++ f\n@@ -0,0 +1,1 @@\n+a\n");
  EXPECT_EQ(unified_diff("f", "a\r\n", "a\n"), "");
}

TEST(Diff, TurnsTheOldTextIntoTheNew) {
  std::mt19937 random(7);
  const auto letter = [&] { return static_cast<char>('a' + random() % 4); };
  for (int round = 0; round < 500; ++round) {
    std::string before;
    std::string after;
    for (auto count = random() % 40; count > 0; --count) {
      before += letter();
      if (random() % 8 > 0) after += before.back();
      if (random() % 8 == 0) after += letter();
    }
    EXPECT_EQ(patched(before, unified_diff("f", a_line_each(before), a_line_each(after))), after) << before;
  }
  const std::string many(2000, 'a');
  const std::string others(2000, 'b');
  EXPECT_EQ(patched(many, unified_diff("f", a_line_each(many), a_line_each(others))), others);
}

}  // namespace
}  // namespace cm
