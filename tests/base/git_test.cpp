#include "base/git.h"

#include <gtest/gtest.h>

#include "base/diff.h"
#include "base/error.h"
#include "base/git_log.h"
#include "base/places.h"

namespace cm {
namespace {

class GitHistory : public testing::Test {
 protected:
  void SetUp() override {
    checkout.root = Path(environment("HOME").value()) / "repository";
    fs::create_directories(checkout.root);
    git({"init", "-q", "-b", "main"});
    git({"config", "user.name", "A"});
    git({"config", "user.email", "a@example.com"});
  }
  void git(const Strings& words) const { ASSERT_TRUE(checkout.git(words)) << join(words, " "); }
  void commit(const std::string& message, const Strings& files = {}) const {
    for (const auto& file : files) write_file(checkout.root / file, file);
    git({"add", "-A"});
    git({"commit", "-q", "--allow-empty", "--allow-empty-message", "--date=@1600000000 +0000", "-m", message});
  }
  Strings deleted() const {
    Strings paths;
    const auto deletions = deletions_on(checkout, "HEAD").value();
    for (const auto& deletion : deletions) paths.push_back(deletion.path);
    return paths;
  }

  const Strings odd_names{"\nbreak", " space ", "a\"quote\ttab", "価格"};
  Checkout checkout;
};

TEST_F(GitHistory, CommitsComeWholeAndNewestFirst) {
  EXPECT_FALSE(commits_of(checkout, {.limit = 9}));
  git({"config", "log.showRoot", "false"});
  commit("Add prices\nand names\n\nThey are in cents.", odd_names);
  commit("");
  commit("Last", {"z"});

  const auto commits = commits_of(checkout, {.limit = 9, .with_files = true}).value();
  ASSERT_EQ(commits.size(), 3U);
  EXPECT_EQ(commits[0].files, Strings{"z"});
  EXPECT_EQ(commits[1].message, "");
  EXPECT_EQ(commits[1].files, Strings{});
  EXPECT_EQ(commits[2].subject, "Add prices and names");
  EXPECT_EQ(commits[2].body, "They are in cents.\n");
  EXPECT_EQ(commits[2].message, "Add prices\nand names\n\nThey are in cents.\n");
  EXPECT_EQ(commits[2].files, odd_names);
  EXPECT_EQ(commits[2].author_address, "a@example.com");
  EXPECT_EQ(commits[2].authored, 1'600'000'000 * one_second);
  EXPECT_GT(commits[2].committed, commits[2].authored);
  EXPECT_EQ(commits_of(checkout, {.limit = 2}).value().size(), 2U);
}

TEST_F(GitHistory, DeletedNamesComeUnquoted) {
  commit("Add", odd_names);
  for (const auto& name : odd_names) fs::remove(checkout.root / name);
  commit("Remove");
  EXPECT_EQ(deleted(), odd_names);
}

TEST_F(GitHistory, ABranchLosesWhatAMergeTakesButNotWhatItNeverHad) {
  commit("Add", {"kept", "lost-in-merge", "lost-on-side"});
  git({"checkout", "-q", "-b", "side"});
  commit("Try", {"scratch"});
  git({"rm", "-q", "scratch", "lost-on-side"});
  commit("Tidy");
  git({"checkout", "-q", "main"});
  git({"merge", "-q", "--no-ff", "--no-commit", "side"});
  git({"rm", "-q", "lost-in-merge"});
  commit("Merge");
  EXPECT_EQ(deleted(), (Strings{"lost-in-merge", "lost-on-side"}));
}

TEST_F(GitHistory, APartialCloneNeverCallsItsServer) {
  commit("Add", {"file"});
  git({"config", "uploadpack.allowFilter", "true"});
  git({"-c", "protocol.file.allow=always", "clone", "-q", "--no-checkout", "--filter=blob:none",
       "file://" + checkout.root.string(), "../partial"});
  const Checkout partial = Checkout::containing(checkout.root.parent_path() / "partial").value();
  EXPECT_EQ(checkout.file_at("HEAD", checkout.root / "file"), "file");
  EXPECT_EQ(partial.file_at("HEAD", partial.root / "file"), std::nullopt);
}

TEST(MergeEdits, CombinesEditsAndMarksConflicts) {
  const Merged clean = merge_edits("a\r\nb\r\nc", "A\r\nb\r\nc", "a\r\nb\r\nC");
  EXPECT_TRUE(clean.is_clean);
  EXPECT_EQ(clean.text, "A\r\nb\r\nC");
  const Merged marked = merge_edits("a\n", "b\n", "c\n", {"mine", "on-disk"});
  EXPECT_FALSE(marked.is_clean);
  EXPECT_TRUE(marked.text.starts_with("<<<<<<< mine\nb\n") && marked.text.ends_with("c\n>>>>>>> on-disk\n"));
  EXPECT_THROW(merge_edits("a", std::string("b\0", 2), "c"), Error);
}

TEST(MergeEdits, ManyConflictsAreNoFailure) {
  const auto side = [](std::string_view word) {
    std::string text;
    for (int part = 0; part < 130; ++part) text += fmt::format("{0} {1}\na{1}\nb{1}\nc{1}\nd{1}\ne{1}\n", word, part);
    return text;
  };
  const Merged merged = merge_edits(side("old"), side("left"), side("right"));
  EXPECT_FALSE(merged.is_clean);
  EXPECT_TRUE(contains(merged.text, "left 129") && contains(merged.text, "right 129"));
}

}  // namespace
}  // namespace cm
