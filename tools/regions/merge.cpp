#include "tools/regions/merge.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <memory>

#include "base/error.h"
#include "base/process.h"

namespace cm::regions {

Merged merge_edits(std::string_view base, std::string_view mine, std::string_view theirs) {
  std::string name = fs::temp_directory_path() / "cm-merge-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail("cannot create {}: {}", name, errno_text(errno));
  const Path folder = name;
  const auto remove_folder = [](const Path* path) {
    std::error_code ignored;
    fs::remove_all(*path, ignored);
  };
  const std::unique_ptr<const Path, decltype(remove_folder)> cleanup(&folder, remove_folder);

  write_file(folder / "mine", mine);
  write_file(folder / "base", base);
  write_file(folder / "on-disk", theirs);
  const ProcessResult result =
      run_process({.arguments = {"git", "merge-file", "--stdout", "mine", "base", "on-disk"}, .folder = folder});
  // Lower exit codes count the conflicts.
  constexpr int first_failure = 127;
  if (result.timed_out || result.exit_code >= first_failure)
    fail("merging needs git, which failed: {}", one_line(result.errors));
  return {result.output, result.exit_code == 0};
}

}  // namespace cm::regions
