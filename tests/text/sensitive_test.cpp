#include <gtest/gtest.h>

#include "base/files.h"
#include "base/strings.h"
#include "tests/support/table.h"
#include "text/redact.h"
#include "text/sensitive.h"
#include "text/shell.h"

namespace cm::text {
namespace {

Strings sensitive_lines(const std::string& name) {
  const std::string file = read_file(Path(CM_SOURCE_FOLDER) / "tests/text/sensitive_lines.txt");
  Strings lines;
  bool is_inside = false;
  for (const auto line : split_lines(file)) {
    if (is_inside && !line.empty()) lines.emplace_back(line);
    is_inside = line == "[" + name + "]" || (is_inside && !line.empty());
  }
  EXPECT_FALSE(lines.empty()) << name;
  return lines;
}

TEST(Sensitive, TheSecretGoesAndNothingElse) {
  for (const auto& line : sensitive_lines("redacted")) {
    const std::string given = replace_all(replace_all(line, "⟦", ""), "⟧", "");
    const std::string wanted =
        replace_all(line.substr(0, line.find("⟦")) + "[REDACTED]" + line.substr(line.find("⟧")), "⟧", "");
    EXPECT_EQ(redact(given), wanted);
    EXPECT_EQ(redact(wanted), wanted);
    EXPECT_TRUE(may_be_sensitive(given)) << given;
  }
}

TEST(Sensitive, WhatNoPatternNamesIsHeld) {
  for (const auto& line : sensitive_lines("held")) EXPECT_TRUE(may_be_sensitive(line)) << line;
}

TEST(Sensitive, OrdinaryRulesAreNeitherHeldNorChanged) {
  for (const auto& line : sensitive_lines("ordinary")) {
    EXPECT_FALSE(may_be_sensitive(line)) << line;
    EXPECT_EQ(redact(line), line);
  }
}

TEST(Sensitive, ACommandCarriesNoValuesOfVariables) {
  expect_table([](const char* line) { return steps_of(line, "/shop").at(0).command; },
               {
                   {"SEED=otter npm test", "SEED=… npm test"},
                   {"a='two words' B=\"x y\" make", "a=… B=… make"},
                   {"make test SEED=otter -j4", "make test SEED=… -j4"},
                   {"docker run -e 'SEED=two words' shop", "docker run -e 'SEED=…' shop"},
                   {"./gradlew build -Psigning=otter -Pfast", "./gradlew build -Psigning=… -Pfast"},
                   {"mvn test -Dsmtp.login=otter -DskipITs=true", "mvn test -Dsmtp.login=… -DskipITs=true"},
                   {"CI=1 SEED=$SEED go test -count=3 --tags=db", "CI=1 SEED=$SEED go test -count=3 --tags=db"},
               });
}

}  // namespace
}  // namespace cm::text
