#include "base/toml.h"

#include <gtest/gtest.h>

#include <random>

#include "base/error.h"
#include "base/strings.h"

namespace cm {
namespace {

struct TomlEdit {
  std::string before;
  Json value;
  std::string after;
};

TEST(Toml, AValueChangesInItsPlace) {
  for (const auto& [before, value, after] : std::vector<TomlEdit>{
           {"", 2, "[a]\nb = 2\n"},
           {"[a]\nb = 1  # why\n", 2, "[a]\nb = 2  # why\n"},
           {"\xEF\xBB\xBF"
            "a.b = \"日本\" # why",
            "x\"y",
            "\xEF\xBB\xBF"
            "a.b = \"x\\\"y\" # why"},
           {"[a]\r\nc = 1\r\n", true, "[a]\r\nb = true\r\nc = 1\r\n"},
           {"a.c = 1", Json::array({"x"}), "a.b = [\"x\"]\na.c = 1\n"},
           {"[a]\nb = [\n  1,\n]\nc = 1\n", {}, "[a]\nc = 1\n"},
           {"a.b = [\n  1, # x\n]\n", Json::array({1, 2}), "a.b = [\n  1, # x\n  2,\n]\n"},
           {"a.b = [\r\n  1 # x,\r\n]", Json::array({1, 2}), "a.b = [\r\n  1, # x,\r\n  2,\r\n]"},
           {"a.b = [1, # x\n  2, # y\n  3]", Json::array({2, 4}), "a.b = [ # x\n  2, # y\n  \n  4,\n]"},
           {"# none\n", {}, "# none\n"}}) {
    EXPECT_EQ(with_toml_value("f.toml", before, "a.b", value), after);
  }
}

TEST(Toml, ATableIsWrittenAtTheEnd) {
  const Json table = Json::object({{"c", "x"}, {"d", Json::object({{"E", "y"}})}});
  const std::string written = "[a.b]\nc = \"x\"\nd = { E = \"y\" }\n";
  for (const auto& [before, value, after] :
       std::vector<TomlEdit>{{"", table, written},
                             {"[a.b]\nold = 1\n[z]\nk = 1\n", table, "[z]\nk = 1\n\n" + written},
                             {"k = 1\n\n[a.b]\nc = 1\n[z]\nk = 2\n[a.b.d]\nE = 1\n", {}, "k = 1\n[z]\nk = 2\n"},
                             {"k = \"\"\"\n[a.b]\n\"\"\"\n", {}, "k = \"\"\"\n[a.b]\n\"\"\"\n"}}) {
    EXPECT_EQ(with_toml_table("f.toml", before, "a.b", value), after);
  }
}

TEST(Toml, WhatCannotBeEditedIsNamedWithItsLine) {
  for (const auto edit : {with_toml_value, with_toml_table}) {
    for (const char* text : {"\n[a", "\na = { c = 1 }\n", "\na = { b = { c = 1 }, d = 2 }\n"}) {
      try {
        ADD_FAILURE() << edit("f.toml", text, "a.b", Json::object({{"c", 2}}));
      } catch (const Error& error) {
        EXPECT_TRUE(std::string_view(error.what()).starts_with("f.toml:2: ")) << error.what();
      }
    }
  }
}

TEST(Toml, AddingAndRemovingATableLeavesEveryByte) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    const char* line_end = random() % 2 == 0 ? "\n" : "\r\n";
    Strings lines{"first = 0"};
    for (auto left = random() % 6; left > 0; --left) {
      const std::string id = std::to_string(left);
      lines.push_back(Strings{"", "# é [a.b]", "k" + id + " = '日本'", "[a.c" + id + "]", "[[z]]"}[random() % 5]);
    }
    const std::string text = std::string(random() % 2 == 0 ? utf8_bom : "") + (round % 3 == 0 ? "# mixed\r\n" : "") +
                             join(lines, line_end) + (random() % 2 == 0 ? line_end : "");
    const std::string added = with_toml_table("f.toml", text, "a.b", Json::object({{"c", 1}}));
    EXPECT_NE(added, text);
    EXPECT_EQ(with_toml_table("f.toml", added, "a.b", {}), text);
  }
}

}  // namespace
}  // namespace cm
