#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"

namespace cm {

namespace fs = std::filesystem;
using Path = fs::path;

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(other.fd_) { other.fd_ = -1; }
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor() { close(); }

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }
  void close();

 private:
  int fd_;
};

struct FileStamp {
  std::int64_t size = 0;
  std::int64_t modified_ns = 0;

  Time modified() const { return modified_ns / 1'000'000; }
  bool operator==(const FileStamp&) const = default;
};

// These follow links and never throw.
bool is_file(const Path& path);
bool is_folder(const Path& path);
std::optional<FileStamp> stamp_of(const Path& path);
// 0 if it does not exist.
Time modified_time(const Path& path);
// In order of name; none if it cannot be read.
std::vector<fs::directory_entry> entries_of(const Path& folder);

// Whether anything has that name, even a link that leads nowhere.
bool is_taken(const Path& path);

// Absolute, with every link resolved (a dangling one too) and no trailing slash. The path need not exist.
Path real_path(const Path& path);
// Whether `path` is `folder` or lies below it, by name alone.
bool is_within(const Path& path, const Path& folder);

// The bytes of a file, or nothing if it does not exist. Any other failure throws, naming the file.
std::optional<std::string> read_if_exists(const Path& path);
std::string read_file(const Path& path);
std::string read_standard_input();

// Replaces a file in one step, through links, keeping its mode and owner. Creates missing folders. Refuses a file
// that is marked read-only.
void write_file(const Path& path, std::string_view content);

// As write_file, but only while the file still holds `expected`; nothing stands for no file, on either side.
// Returns false, having changed nothing, if someone else wrote first.
bool swap_file(const Path& path, const std::optional<std::string>& expected, const std::optional<std::string>& content);

// Creates a folder that only its owner can enter.
void make_private_folder(const Path& path);

// An empty, private folder that is removed, with all in it, however the work ends.
class ScratchFolder {
 public:
  // Among the system's temporary files.
  ScratchFolder();
  // What a killed run left there is removed first.
  explicit ScratchFolder(Path path);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const Path& path() const { return path_; }
  Path operator/(const char* name) const { return path_ / name; }

 private:
  Path path_;
};

// An exclusive lock that the system releases when the process ends, however it ends.
class FileLock {
 public:
  static FileLock wait_for(const Path& path);
  static std::optional<FileLock> try_to_take(const Path& path);

 private:
  explicit FileLock(Descriptor file) : file_(std::move(file)) {}
  Descriptor file_;
};

}  // namespace cm
