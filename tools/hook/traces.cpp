#include "tools/hook/traces.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/error.h"
#include "base/hash.h"

namespace cm::hook {
namespace {

constexpr Time kept_for = 30 * one_day;
constexpr int highest_inherited_descriptor = 255;

bool is_plain_name(std::string_view name) {
  return !name.empty() && !name.starts_with('.') && !contains(name, "/");
}

void write_to(const Descriptor& file, std::string_view content) {
  if (!file) return;
  [[maybe_unused]] const ssize_t written = ::write(file.get(), content.data(), content.size());
}

}  // namespace

Descriptor Traces::open_to_write(const Path& path, int flags) const {
  flags |= O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK;
  Descriptor opened(open(path.c_str(), flags, 0600));
  if (opened || errno != ENOENT) return opened;
  std::error_code shows_in_open;
  fs::create_directories(path.parent_path(), shows_in_open);
  chmod(data_.c_str(), 0700);
  return Descriptor(open(path.c_str(), flags, 0600));
}

Path Traces::passing_file(std::string_view kind, std::string_view key) const {
  return file("passing") / fmt::format("{}-{}", kind, hash_hex(key));
}

void Traces::write(const Path& path, std::string_view content) const {
  write_to(open_to_write(path, O_TRUNC), content);
}

void Traces::append(const Path& path, std::string_view content) const {
  write_to(open_to_write(path, O_APPEND), content);
}

void Traces::touch(const Path& path) const {
  if (utimensat(AT_FDCWD, path.c_str(), nullptr, 0) != 0) open_to_write(path, 0);
}

void Traces::switch_off(std::string_view session) const {
  if (is_plain_name(session)) touch(data_ / "disabled" / session);
}

bool Traces::was_switched_off(std::string_view session) const {
  return is_plain_name(session) && is_file(data_ / "disabled" / session);
}

Descriptor Traces::announce_checkpoint() const {
  Descriptor lock = open_to_write(file("checkpoint.lock"), 0);
  if (lock) flock(lock.get(), LOCK_SH);
  return lock;
}

void Traces::wait_for_checkpoints(Time patience) const {
  const Descriptor lock(open(file("checkpoint.lock").c_str(), O_RDONLY | O_CLOEXEC));
  const Time deadline = now() + patience;
  while (lock && flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && now() < deadline) poll(nullptr, 0, 2);
}

void Traces::remove_old_files() const {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(file("passing"), ignored)) {
    if (age_of(entry.path()) > kept_for) fs::remove(entry.path(), ignored);
  }
}

std::optional<Time> age_of(const Path& file) {
  const auto stamp = stamp_of(file);
  if (!stamp) return std::nullopt;
  return now() - stamp->modified();
}

void start_detached(Strings arguments, const Descriptor& input, const Path& log) {
  const pid_t child = fork();
  if (child < 0) fail("cannot start {}: {}", arguments.front(), errno_text(errno));
  if (child > 0) return;
  setsid();
  dup2(input ? input.get() : open("/dev/null", O_RDONLY), STDIN_FILENO);
  int output = open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  if (output < 0) output = open("/dev/null", O_WRONLY);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  // The agent waits until every copy of its pipes is closed.
  for (int descriptor = STDERR_FILENO + 1; descriptor <= highest_inherited_descriptor; ++descriptor) close(descriptor);
  std::vector<char*> pointers;
  for (auto& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  execv(pointers.front(), pointers.data());
  _exit(127);
}

}  // namespace cm::hook
