// Many pairs, each in an empty project: too many to store one by one through the binary.
#include <gtest/gtest.h>

#include "stages/gate/collection.h"

namespace cm::gate {
namespace {

Judgement judge(const ClaimReader& reader, std::string_view stored, std::string_view candidate) {
  Collection memories(reader, Against::memory);
  memories.add({.match = {.kind = MatchKind::memory, .text = std::string(stored)}});
  return judgement_of(memories.matches(reader.read(candidate)));
}

// The file has lines of "stored || candidate" under "[answer]".
void expect_pairs(const char* file, const std::function<std::string_view(const Judgement&)>& answer_of) {
  index::Store store(index::Access::read);
  const index::Vocabulary vocabulary(store.db());
  const ClaimReader reader(vocabulary);
  const std::string pairs = read_file(Path(CM_SOURCE_FOLDER) / "tests/stages/gate" / file);
  std::string_view expected;
  int count = 0;
  for (const auto line : split_lines(pairs)) {
    if (line.starts_with('[')) expected = line.substr(1, line.size() - 2);
    const size_t middle = line.find(" || ");
    if (line.starts_with('#') || middle == std::string_view::npos) continue;
    const std::string_view answer = answer_of(judge(reader, line.substr(0, middle), line.substr(middle + 4)));
    EXPECT_TRUE(answer == expected) << expected << " called " << answer << ": " << line;
    ++count;
  }
  EXPECT_GT(count, 150);
}

TEST(Gate, JudgesShortPairsWithNoFrequenciesToGoOn) {
  expect_pairs("pairs.txt", [](const Judgement& judgement) { return name_of(judgement.verdict); });
}

TEST(Gate, TiesAStatementToAMemoryByAligningThem) {
  expect_pairs("ties.txt", [](const Judgement& judgement) {
    constexpr auto names = std::to_array<std::string_view>({"none", "resembles", "repeats", "differs", "opposes"});
    return names.at(static_cast<size_t>(judgement.matches.empty() ? Tie::none : judgement.matches.front().tie));
  });
}

}  // namespace
}  // namespace cm::gate
