#include "base/birth.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

namespace cm {

Birth birth_of(const Path& folder) {
#ifdef __APPLE__
  struct stat facts{};
  if (stat(folder.c_str(), &facts) != 0) return {};
  const auto inode = facts.st_ino;
  const auto made = facts.st_birthtimespec;
#else
  struct statx facts{};
  if (statx(AT_FDCWD, folder.c_str(), 0, STATX_BTIME | STATX_INO, &facts) != 0 || (facts.stx_mask & STATX_BTIME) == 0)
    return {};
  const auto inode = facts.stx_ino;
  const auto made = facts.stx_btime;
#endif
  return {fmt::format("{}.{:09}:{}", made.tv_sec, made.tv_nsec, inode),
          made.tv_sec * one_second + made.tv_nsec / 1'000'000};
}

}  // namespace cm
