#include "base/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <utility>

#include "base/error.h"

namespace cm {
namespace {

[[noreturn]] void fail_to(std::string_view action, const Path& path) {
  fail("cannot {} {}: {}", action, path.string(), errno_text(errno));
}

std::string read_to_end(int fd, const Path& name) {
  // What may be larger, such as a transcript or an export, is read as a stream.
  constexpr size_t max_megabytes = 64;
  std::string content;
  std::array<char, 65536> buffer;
  for (;;) {
    const ssize_t count = read(fd, buffer.data(), buffer.size());
    if (count == 0) return content;
    if (count < 0 && errno != EINTR) fail_to("read", name);
    if (count < 0) continue;
    if (content.size() + static_cast<size_t>(count) > max_megabytes << 20U) {
      fail("cannot read {}: it is larger than {} MB", name.string(), max_megabytes);
    }
    content.append(buffer.data(), static_cast<size_t>(count));
  }
}

// The new content of a file, beside it until it is committed.
class Replacement {
 public:
  Replacement(Path target, std::string_view content)
      : target_(std::move(target)),
        temporary_(target_.parent_path() / ("." + target_.filename().string() + ".cm-tmp")) {
    try {
      fill(content);
    } catch (...) {
      unlink(temporary_.c_str());
      throw;
    }
  }
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() {
    if (!committed_) unlink(temporary_.c_str());
  }

  void commit() {
    struct stat old{};
    const bool is_linked = stat(target_.c_str(), &old) == 0 && old.st_nlink > 1;
    if (rename(temporary_.c_str(), target_.c_str()) != 0) fail_to("write", target_);
    committed_ = true;
    // Writing through it would not be atomic, and would change files that we cannot name, and that others may pull.
    if (is_linked) {
      warn(fmt::format("{} had a hard link, whose other name keeps the old text; a symbolic link would last",
                       target_.string()));
    }
  }

 private:
  void fill(std::string_view content) {
    struct stat old{};
    const bool replaces = stat(target_.c_str(), &old) == 0;
    if (replaces && ((old.st_mode & S_IWUSR) == 0 || access(target_.c_str(), W_OK) != 0)) {
      fail("cannot write {}: the file is read-only", target_.string());
    }
    std::error_code reported_by_open;
    fs::create_directories(target_.parent_path(), reported_by_open);
    // The name is fixed, so that the next write clears what a killed one left. The lock keeps two writers apart.
    folder_ = Descriptor(open(target_.parent_path().c_str(), O_RDONLY | O_CLOEXEC));
    if (folder_) flock(folder_.get(), LOCK_EX);
    unlink(temporary_.c_str());
    const Descriptor file(open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666));
    if (!file) fail_to("write", target_);
    if (replaces) {
      // Only root may give a file away; for anyone else the file becomes theirs, as with any editor.
      if (fchown(file.get(), old.st_uid, old.st_gid) != 0 && errno != EPERM && errno != EINVAL)
        fail_to("write", target_);
      if (fchmod(file.get(), old.st_mode & 07777U) != 0) fail_to("write", target_);
    }
    while (!content.empty()) {
      const ssize_t count = write(file.get(), content.data(), content.size());
      if (count < 0 && errno != EINTR) fail_to("write", target_);
      if (count > 0) content.remove_prefix(static_cast<size_t>(count));
    }
    if (fsync(file.get()) != 0) fail_to("write", target_);
  }

  Path target_;
  Path temporary_;
  Descriptor folder_;
  bool committed_ = false;
};

Descriptor open_lock_file(const Path& path) {
  Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!file) fail_to("lock", path);
  return file;
}

}  // namespace

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(fd_, other.fd_);
  return *this;
}

void Descriptor::close() {
  if (fd_ >= 0) ::close(std::exchange(fd_, -1));
}

bool is_file(const Path& path) {
  std::error_code means_no;
  return fs::is_regular_file(path, means_no);
}

bool is_folder(const Path& path) {
  std::error_code means_no;
  return fs::is_directory(path, means_no);
}

std::optional<FileStamp> stamp_of(const Path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
#ifdef __APPLE__
  const timespec modified = status.st_mtimespec;
#else
  const timespec modified = status.st_mtim;
#endif
  return FileStamp{status.st_size, modified.tv_sec * 1'000'000'000 + modified.tv_nsec};
}

Time modified_time(const Path& path) {
  return stamp_of(path).value_or(FileStamp()).modified();
}

std::vector<fs::directory_entry> entries_of(const Path& folder) {
  std::vector<fs::directory_entry> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    entries.push_back(*entry);
  }
  std::sort(entries.begin(), entries.end());
  return entries;
}

bool is_taken(const Path& path) {
  std::error_code means_no;
  return fs::exists(fs::symlink_status(path, means_no));
}

Path real_path(const Path& path) {
  constexpr int most_links = 40;
  Path current = fs::absolute(path.empty() ? Path(".") : path);
  for (int links = 0; links < most_links; ++links) {
    std::error_code error;
    const Path resolved = fs::weakly_canonical(current, error);
    current = error ? current.lexically_normal() : resolved;
    if (!current.has_filename()) current = current.parent_path();
    const Path dangling_target = fs::read_symlink(current, error);
    if (error) break;
    current = current.parent_path() / dangling_target;
  }
  return current;
}

bool is_within(const Path& path, const Path& folder) {
  return !folder.empty() && std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

std::optional<std::string> read_if_exists(const Path& path) {
  // O_NONBLOCK: a named pipe in the place of a file must not hang us.
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (file) return read_to_end(file.get(), path);
  if (errno == ENOENT || errno == ENOTDIR) return std::nullopt;
  fail_to("read", path);
}

std::string read_file(const Path& path) {
  auto content = read_if_exists(path);
  if (!content) fail("cannot read {}: no such file", path.string());
  return std::move(*content);
}

std::string read_standard_input() {
  return read_to_end(STDIN_FILENO, "standard input");
}

void write_file(const Path& path, std::string_view content) {
  Replacement(real_path(path), content).commit();
}

bool swap_file(const Path& path, const std::optional<std::string>& expected,
               const std::optional<std::string>& content) {
  const Path target = real_path(path);
  std::optional<Replacement> replacement;
  if (content) replacement.emplace(target, *content);
  // Compared after the slow write and sync, which leaves another writer the smallest window that POSIX allows.
  if (read_if_exists(target) != expected) return false;
  if (replacement) {
    replacement->commit();
  } else if (expected && unlink(target.c_str()) != 0) {
    fail_to("remove", target);
  }
  return true;
}

void make_private_folder(const Path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) fail("cannot create {}: {}", path.string(), error.message());
  if (chmod(path.c_str(), 0700) != 0 && errno != EPERM && errno != EROFS) fail_to("protect", path);
}

FileLock FileLock::wait_for(const Path& path) {
  Descriptor file = open_lock_file(path);
  while (flock(file.get(), LOCK_EX) != 0) {
    if (errno != EINTR) fail_to("lock", path);
  }
  return FileLock(std::move(file));
}

std::optional<FileLock> FileLock::try_to_take(const Path& path) {
  Descriptor file = open_lock_file(path);
  if (flock(file.get(), LOCK_EX | LOCK_NB) == 0) return FileLock(std::move(file));
  if (errno != EWOULDBLOCK) fail_to("lock", path);
  return std::nullopt;
}

ScratchFolder::ScratchFolder() {
  std::string name = fs::temp_directory_path() / "cm-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail("cannot create {}: {}", name, errno_text(errno));
  path_ = name;
}

ScratchFolder::ScratchFolder(Path path) : path_(std::move(path)) {
  fs::remove_all(path_);
  make_private_folder(path_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace cm
