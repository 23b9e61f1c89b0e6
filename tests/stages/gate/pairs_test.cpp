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

TEST(Gate, JudgesShortPairsWithNoFrequenciesToGoOn) {
  index::Store store(index::Access::read);
  const index::Vocabulary vocabulary(store.db());
  const ClaimReader reader(vocabulary);
  const std::string pairs = read_file(Path(CM_SOURCE_FOLDER) / "tests/stages/gate/pairs.txt");
  std::string_view expected;
  int count = 0;
  for (const auto line : split_lines(pairs)) {
    if (line.starts_with('[')) expected = line.substr(1, line.size() - 2);
    const size_t middle = line.find(" || ");
    if (line.starts_with('#') || middle == std::string_view::npos) continue;
    const Judgement judgement = judge(reader, line.substr(0, middle), line.substr(middle + 4));
    const Match match = judgement.matches.empty() ? Match{} : judgement.matches.front();
    EXPECT_TRUE(name_of(judgement.verdict) == expected) << expected << " called " << name_of(judgement.verdict) << ": "
                                                        << line << " (" << match.similarity << " " << match.why << ")";
    ++count;
  }
  EXPECT_GT(count, 150);
}

}  // namespace
}  // namespace cm::gate
