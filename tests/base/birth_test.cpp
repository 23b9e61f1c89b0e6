#include "base/birth.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <thread>

#include "base/files.h"
#include "base/strings.h"

namespace cm {
namespace {

TEST(Birth, MarksSortByAgeThroughAWholeSecond) {
  const ScratchFolder scratch;
  Strings marks;
  for (int number = 0; number < 25; ++number) {
    const Path folder = scratch.path() / std::to_string(number);
    fs::create_directory(folder);
    marks.push_back(birth_of(folder).mark);
    std::this_thread::sleep_for(std::chrono::milliseconds(45));
  }
  EXPECT_TRUE(std::ranges::is_sorted(marks)) << join(marks, " ");
}

}  // namespace
}  // namespace cm
