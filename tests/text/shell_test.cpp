#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "tests/support/table.h"
#include "text/command_line.h"
#include "text/shell.h"

namespace cm::text {
namespace {

bool is_guarded(std::string_view line) {
  return std::ranges::any_of(Strings{"npm", "git push --force", "rm -rf", "doas", "cat .env"},
                             [&](const std::string& pattern) { return CommandLine(line).runs(pattern); });
}

TEST(Shell, FindsACommandInAnySpelling) {
  for (const char* line :
       {"cd web && npm i", "CI=1 sudo -u web /usr/bin/npm ci", "ls\nnpm test 2>&1 | tail", "echo \"$(npm bin)\"",
        "bash -lc 'npm i'", "if true; then timeout 5 npm i; fi", "cat <<EOF\ntext\nEOF\nnpm i",
        "git -C web push origin --force", "rm -f -r out", "doas ls", ">log npm i", "2>/dev/null npm i",
        "git push 2>&1 --force", "ls |& npm i", "diff <(npm ls) old", "cat < .env"}) {
    EXPECT_TRUE(is_guarded(line)) << line;
  }
}

TEST(Shell, AMentionIsNoCommand) {
  for (const char* line : {"pnpm install", "grep npm README.md", "echo 'a; npm i'", "ls # ; npm i", "command -v npm",
                           "echo x > npm", "echo x &> npm", "git commit -m \"$(cat <<'EOF'\nnpm isn't used\nEOF\n)\"",
                           "git push --force-with-lease", "rm -r out"}) {
    EXPECT_FALSE(is_guarded(line)) << line;
  }
}

TEST(Shell, AnyLineIsSurvived) {
  const Strings pieces{"'",     "\"",     "\\",      "`", "$(", ")", "<<", "\n", ";", " ",  "#",
                       "eval ", "sh -c ", "sudo -u", "x", ">",  "<", "2",  "&",  "|", "cd "};
  std::mt19937 chance(1);
  for (int round = 0; round < 2000; ++round) {
    std::string line = "npm i; ";
    for (int count = 0; count < 12; ++count) line += pieces[chance() % pieces.size()];
    EXPECT_TRUE(is_guarded(line)) << line;
    for (const auto& step : steps_of(line, "/shop")) EXPECT_TRUE(contains(line, step.typed)) << line;
  }
}

TEST(Shell, EquivalentSpellingsAreOneCommand) {
  for (const char* line : {"git push -f", "git push -uf origin x", "git -C web push origin +main", "rm -R --force out"})
    EXPECT_TRUE(is_guarded(line)) << line;
  for (const char* line : {"git stash push --force", "git push && rm -f log", "git push --follow-tags", "rm -- -rf"})
    EXPECT_FALSE(is_guarded(line)) << line;
  EXPECT_TRUE(CommandLine("npm i zod").runs("npm install"));
  EXPECT_TRUE(CommandLine("git push --force").runs("git push -f"));
  EXPECT_TRUE(CommandLine("python3 -m pip install x").runs("pip install"));
  EXPECT_FALSE(CommandLine("uv pip install x").runs("pip install"));
}

TEST(Shell, LaunchersValuesAndRefspecs) {
  const std::vector<std::tuple<std::string, Strings, Strings>> cases{
      {"prisma migrate reset",
       {"npx -y prisma@latest migrate reset", "pnpm prisma migrate reset", "pnpm -F db exec prisma migrate reset"},
       {"npx prisma migrate dev", "pnpm add prisma migrate reset"}},
      {"pytest", {"uv run --with x pytest", "uv run python -m pytest"}, {"uv run --with pytest a.py", "uv add pytest"}},
      {"rm", {"find . -exec rm {} +", "find . -exec sh -c 'rm $0' {} \\;"}, {"pnpm rm zod", "find . -name rm -print"}},
      {"docker compose down -v",
       {"docker compose -f a.yml down -v", "docker-compose -f a.yml down --volumes"},
       {"docker-compose down"}},
      {"git branch -D",
       {"git branch --delete --force x", "git branch -d -f x", "git branch -D x"},
       {"git branch -d x"}},
      {"git push origin main",
       {"git push origin HEAD:main", "git push origin +x:refs/heads/main"},
       {"git push origin main:fix"}},
      {"git commit --no-verify",
       {"git commit -anm x", "git commit -m x -n", "git commit -nmfix"},
       {"git commit -mnew", "git commit -m '-n'", "git commit -am -n"}},
  };
  for (const auto& [pattern, same, others] : cases) {
    for (const auto& line : same) EXPECT_TRUE(CommandLine(line).runs(pattern)) << line;
    for (const auto& line : others) EXPECT_FALSE(CommandLine(line).runs(pattern)) << line;
  }
}

// A step is shown as folder:command, with "!" if it decides the exit status.
TEST(Shell, StepsOfALine) {
  const auto steps = [](const char* line) {
    Strings shown;
    for (const auto& step : steps_of(line, "/shop"))
      shown.push_back(step.folder + ":" + step.command + (step.decides ? "!" : ""));
    return with_bars(shown);
  };
  expect_table(steps, {
                          {"make && make test", ":make!|:make test!"},
                          {"make; make test", ":make|:make test!"},
                          {"make || echo failed", ":make"},
                          {"timeout 60 make test 2>&1 | tail -5", ":make test"},
                          {"make >out.log -j2 &>/dev/null", ":make -j2!"},
                          {"psql shop < dump.sql", ":psql shop < dump.sql!"},
                          {"grep 'a > b; c' log", ":grep 'a > b; c' log!"},
                          {"make # and; more", ":make!"},
                          {"cd \"my web\" 2>/dev/null && pnpm i", "my web:pnpm i!"},
                          {"cd /tmp && make", ""},
                          {"cd && make", ""},
                          {"cd $DIR && make", ""},
                          {"echo $(date)", ""},
                      });
}

}  // namespace
}  // namespace cm::text
