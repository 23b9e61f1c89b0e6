#include "text/markdown.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "text/block.h"
#include "text/front_matter.h"
#include "text/prose.h"
#include "text/statements.h"

namespace cm::text {
namespace {

// One character a line.
std::string drawn(const std::vector<bool>& lines) {
  std::string picture;
  for (const bool is_set : lines) picture += is_set ? '#' : '.';
  return picture;
}

// With S and E for the block's markers.
std::string with_markers(std::string_view text) {
  return replace_all(replace_all(text, "S", block_start_marker), "E", block_end_marker);
}

TEST(Markdown, TheParserAndTheLineReaderAgreeOnFences) {
  const std::pair<std::string_view, std::string_view> table[] = {{"a\n```\nb\n```\nc", ".###."},
                                                                 {"~~~\nb\n~~~\nc", "###."},
                                                                 {"```\n~~~\nb\n```\nc", "####."},
                                                                 {"````\n```\nb\n```\n````\nc", "#####."},
                                                                 {"```\nb\n`````\nc", "###."},
                                                                 {"```\n```sh\nb\n```\nc", "####."},
                                                                 {"```x``` is a span\nb", ".."},
                                                                 {"~~~ a`b\nb\n~~~\nc", "###."},
                                                                 {"```\n    ```\nb\n   ``` \nc", "####."},
                                                                 {"- a\n  ```\n  b\n  ```\nc", ".###."},
                                                                 {"a\r\n```\r\nb\r\n```\r\nc", ".###."},
                                                                 {"a\n```\nb", ".##"}};
  for (const auto& [markdown, expected] : table) {
    EXPECT_EQ(drawn(code_lines(markdown)), expected) << markdown;
    Fences fences;
    std::vector<bool> followed;
    for (const auto line : split_lines(markdown)) followed.push_back(fences.take(line));
    EXPECT_EQ(drawn(followed), expected) << markdown;
  }
}

TEST(Markdown, AFenceIsUnclosedOnlyIfItSwallowsWhatFollows) {
  const std::pair<std::string_view, std::optional<size_t>> table[] = {
      {"", {}}, {"```\na\n```", {}}, {"a\n\n```sh\nb\n", 2}, {"````\n```\n", 0}, {"- ```\n  a\n", {}}, {"    a\n", {}}};
  for (const auto& [markdown, expected] : table) EXPECT_EQ(unclosed_fence(markdown), expected) << markdown;
}

TEST(Markdown, WhatAPromptFencesIsNotTyped) {
  for (const char* fenced : {"````\n```\nUse npm.\n```\n````", "```\n~~~\nUse npm.\n```", "```\n```sh\nUse npm.\n```",
                             "<b>\n```\nUse npm.\n```", "```Use npm.```"}) {
    const std::string prompt = std::string(fenced) + "\nUse pnpm.";
    const auto sentences = typed_sentences(prompt);
    ASSERT_FALSE(sentences.empty()) << fenced;
    EXPECT_EQ(sentences.back().text, "Use pnpm.") << fenced;
    for (const auto& sentence : sentences) EXPECT_FALSE(contains(sentence.text, "Use npm")) << fenced;
  }
}

TEST(Markdown, ConflictMarksAreThoseOfGit) {
  using enum ConflictMark;
  const std::pair<std::string_view, ConflictMark> table[] = {
      {"<<<<<<< HEAD", opens}, {"||||||| base", divides}, {"=======", divides}, {">>>>>>> topic", closes},
      {"========", none},      {"<<<<<<<< a", none},      {"a <<<<<<< b", none}};
  for (const auto& [line, expected] : table) EXPECT_EQ(conflict_mark(line), expected) << line;
}

TEST(Markdown, ImportsStandOutsideCodeCommentsAndFrontMatter) {
  const std::pair<std::string_view, std::string_view> table[] = {{"See @a.md, and @b\\ c.md.", "1:a.md 1:b c.md "},
                                                                 {"`@a.md` <!-- @b.md --> dev@rules.md", ""},
                                                                 {"```\n@a.md\n```\n@b.md", "4:b.md "},
                                                                 {"<!--\n@a.md\n-->\n@b.md", "4:b.md "},
                                                                 {"---\nby: x @a\n---\n@b.md", "4:b.md "},
                                                                 {"\xEF\xBB\xBF@a.md\r\n", "1:a.md "}};
  for (const auto& [markdown, expected] : table) {
    std::string found;
    for (const auto& one : imports_of(markdown)) found += fmt::format("{}:{} ", one.line, one.target);
    EXPECT_EQ(found, expected) << markdown;
  }
}

TEST(Block, ItsLinesAreFoundInDamagedFilesToo) {
  const std::pair<std::string_view, std::string_view> table[] = {{"a\nS\nb\nE\nc", ".###."},
                                                                 {"\xEF\xBB\xBF"
                                                                  "S\r\nb\r\nE\r\nc",
                                                                  "###."},
                                                                 {"```\nS\n```\na", "...."},
                                                                 {"a\n\n    S\n\nb", "....."},
                                                                 {"S\n```\nE\n```\nE\na", "#####."},
                                                                 {"a\nS\nb", ".##"},
                                                                 {"`S`\na\nE", "..."},
                                                                 {"S\nE\na\nS\nE", "##.##"},
                                                                 {"", ""}};
  for (const auto& [markdown, expected] : table)
    EXPECT_EQ(drawn(block_lines(with_markers(markdown))), expected) << markdown;
}

TEST(Block, EachDamageIsNamedOnceAtItsLine) {
  const std::tuple<std::string_view, size_t, std::string_view> table[] = {
      {"a\nS\nb\n", 2, "no end marker"},
      {"a\n\nE\n", 3, "no start marker"},
      {"S\nE\nS\nE\n", 3, "second start marker"},
      {"S\nE\nE\n", 3, "second end marker"},
      {"E\nS\nE\n", 1, "no start marker"},
      {"a\nS b\n", 2, "shares its line"},
      {"S\n<<<<<<< ours\n- a\n=======\n- b\n>>>>>>> other\nE\n", 2, "merge conflict"},
      {"a\n>>>>>>> other\n", 2, "merge conflict"},
      {"Title\n=======\n```\n<<<<<<< ours\nE\n```\nS\nE\n", 0, ""}};
  for (const auto& [markdown, line, cause] : table) {
    const std::string bytes = with_markers(markdown);
    const auto lines = split_lines(bytes);
    const auto problems = marker_problems(lines, marked_lines(lines));
    EXPECT_EQ(try_find_block(bytes).has_value(), line == 0) << markdown;
    ASSERT_EQ(problems.size(), line == 0 ? 0U : 1U) << markdown;
    if (line == 0) continue;
    EXPECT_EQ(problems[0].line, line) << markdown;
    EXPECT_TRUE(contains(problems[0].message, cause)) << problems[0].message;
  }
}

TEST(Block, InAPromptItEndsAtItsMarkerOrWithThePrompt) {
  const std::pair<std::string_view, std::string_view> table[] = {{"S a E b", " b"}, {"S\na", ""}, {"a", "a"}};
  for (const auto& [prompt, rest] : table) {
    const std::string bytes = with_markers(prompt);
    EXPECT_EQ(bytes.substr(leading_block_size(bytes)), rest);
  }
}

TEST(FrontMatter, IsFieldsBetweenFencesAtTheTop) {
  const std::tuple<std::string_view, size_t, bool> table[] = {
      {"---\npaths: a\n---\nb", 3, true},           {"\xEF\xBB\xBF---\r\npaths:\r\n  - a\r\n---\r\n", 4, true},
      {"---\npaths:\n  - **/*.ts\n---\n", 4, true}, {"\n---\npaths: [a]\n...\n", 4, true},
      {"+++\npaths = [\"a\"]\n+++\n", 3, true},     {"---\ntitle: a\n---\npaths: b\n", 3, false},
      {"---\nOnly words.\n---\n", 0, false},        {"---\npaths: a\n", 0, false},
      {"a\n---\npaths: a\n---\n", 0, false}};
  for (const auto& [markdown, lines, has_paths] : table) {
    const FrontMatter matter = parse_front_matter(markdown);
    EXPECT_EQ(matter.lines, lines) << markdown;
    EXPECT_EQ(matter.fields.contains("paths"), has_paths) << markdown;
  }
}

TEST(Statements, HaveTheirLineAndWhatLeadsToThem) {
  const std::pair<std::string_view, Strings> table[] = {
      {"---\na: b\n---\n# Title\nOne. Two\nlines.", {"5 One. <", "5 Two lines. <"}},
      {"Never:\n- push\n", {"1 Never: <", "2 push <Never:"}},
      {"| a | b |\n|---|---|\n| `c` | d |\n", {"3 | `c` | d | <| a | b |"}},
      {"x\n\nOne.\nTwo.\na | b\n-|-\nc | d\n", {"1 x <", "3 One. <", "4 Two. <", "7 c | d <a | b"}},
      {"- One.\n  | a |\n  |---|\n  | b |\n- Two.", {"1 One. <", "4 | b | <| a |", "5 Two. <"}},
      {"One.\n| a |\n|---|\n\nTwo.", {"1 One. <", "5 Two. <"}},
      {"> | a |\n> |---|\n> | b |", {"3 | b | <| a |"}},
      {"Run:\n```sh\nmake\n```", {"1 Run: <", "3 make <Run:"}},
      {"    echo ```\n", {"1 echo ``` <"}},
      {"<!-- no -->\n<important>\nUse tabs.\n</important>", {"3 Use tabs. <"}}};
  for (const auto& [markdown, expected] : table) {
    Strings found;
    for (const auto& one : statements_of(markdown))
      found.push_back(fmt::format("{} {} <{}", one.line, one.text, one.lead));
    EXPECT_EQ(found, expected) << markdown;
  }
}

}  // namespace
}  // namespace cm::text
