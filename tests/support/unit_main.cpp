#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

#include "base/files.h"

namespace {

// Gives each test an empty home of its own, so that none can reach the real agent folders.
class TemporaryHome : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo& /*test*/) override {
    std::string name = cm::real_path(cm::fs::temp_directory_path()) / "cm-test-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) std::abort();
    home_ = name;
    setenv("HOME", home_.c_str(), 1);
    setenv("CM_HOME", (home_ / "cm").c_str(), 1);
    setenv("CLAUDE_CONFIG_DIR", (home_ / ".claude").c_str(), 1);
    setenv("CODEX_HOME", (home_ / ".codex").c_str(), 1);
    cm::write_file(home_ / "cm/config.toml", "gate.managed_instructions = \"~/managed/CLAUDE.md\"\n");
  }
  void OnTestEnd(const testing::TestInfo& /*test*/) override { cm::fs::remove_all(home_); }

  cm::Path home_;
};

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  testing::UnitTest::GetInstance()->listeners().Append(new TemporaryHome);
  return RUN_ALL_TESTS();
}
