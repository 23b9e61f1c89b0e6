#include "base/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <mutex>

#include "base/error.h"
#include "base/places.h"

extern char** environ;

namespace cm {
namespace {

struct Pipe {
  Descriptor read_end;
  Descriptor write_end;

  Pipe() {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) fail("cannot create a pipe: {}", errno_text(errno));
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
    read_end = Descriptor(ends[0]);
    write_end = Descriptor(ends[1]);
  }
};

Strings child_environment(const Process& process) {
  auto changes = process.environment;
  changes.emplace(child_guard_variable, "1");
  Strings variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    if (!changes.contains(std::string(variable.substr(0, variable.find('='))))) variables.emplace_back(variable);
  }
  for (const auto& [name, value] : changes) {
    if (value) variables.push_back(name + "=" + *value);
  }
  return variables;
}

std::vector<char*> pointers_to(Strings& strings) {
  std::vector<char*> pointers;
  for (auto& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Returns an errno value.
int spawn(const Process& process, const std::array<int, 3>& streams, pid_t& child) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream) posix_spawn_file_actions_adddup2(&actions, streams.at(stream), stream);
  if (!process.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, process.folder.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t default_signals;
  sigemptyset(&default_signals);
  sigaddset(&default_signals, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &default_signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  Strings arguments = process.arguments;
  Strings variables = child_environment(process);
  const int error = posix_spawnp(&child, arguments.front().c_str(), &actions, &attributes,
                                 pointers_to(arguments).data(), pointers_to(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

void read_some(Descriptor& from, std::string& into, size_t limit) {
  std::array<char, 65536> buffer;
  const ssize_t count = read(from.get(), buffer.data(), buffer.size());
  if (count > 0) into.append(buffer.data(), std::min(static_cast<size_t>(count), limit - into.size()));
  if (count == 0 || (count < 0 && errno != EINTR)) from.close();
}

void write_some(Descriptor& to, std::string_view& rest) {
  // A child that stops reading must not end us. The handler is the whole process's, so threads take turns.
  static std::mutex turn;
  const std::lock_guard lock(turn);
  const auto previous = std::signal(SIGPIPE, SIG_IGN);
  const ssize_t count = write(to.get(), rest.data(), rest.size());
  const bool broken = count < 0 && errno != EINTR && errno != EAGAIN;
  std::signal(SIGPIPE, previous);
  if (count > 0) rest.remove_prefix(static_cast<size_t>(count));
  if (rest.empty() || broken) to.close();
}

// A child has a process group of its own, which Ctrl-C does not reach. While one of these lives, a signal that ends
// us ends that group first.
class EndedWithUs {
 public:
  explicit EndedWithUs(pid_t group) {
    [[maybe_unused]] static const bool listens = listen();
    for (auto& slot : groups) {
      if (pid_t none = 0; slot_ == nullptr && slot.compare_exchange_strong(none, group)) slot_ = &slot;
    }
  }
  EndedWithUs(const EndedWithUs&) = delete;
  EndedWithUs& operator=(const EndedWithUs&) = delete;
  ~EndedWithUs() {
    if (slot_ != nullptr) *slot_ = 0;
  }

 private:
  static void end_all(int signal) {
    for (const auto& slot : groups) {
      if (const pid_t group = slot; group != 0) kill(-group, SIGKILL);
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }

  static bool listen() {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
      struct sigaction now{};
      if (sigaction(signal, nullptr, &now) == 0 && now.sa_handler == SIG_DFL) std::signal(signal, end_all);
    }
    return true;
  }

  static inline std::array<std::atomic<pid_t>, 16> groups{};
  std::atomic<pid_t>* slot_ = nullptr;
};

// Leaves the child unreaped, so that its group's id cannot be reused before we signal it.
bool has_ended(pid_t child) {
  siginfo_t info{};
  return waitid(P_PID, static_cast<id_t>(child), &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

}  // namespace

ProcessResult run_process(const Process& process) {
  Pipe input;
  Pipe output;
  Pipe errors;
  pid_t child = 0;
  if (const int error = spawn(process, {input.read_end.get(), output.write_end.get(), errors.write_end.get()}, child)) {
    return {.exit_code = 127, .errors = fmt::format("cannot run {}: {}", process.arguments.front(), errno_text(error))};
  }
  const EndedWithUs guard(child);
  input.read_end.close();
  output.write_end.close();
  errors.write_end.close();
  fcntl(input.write_end.get(), F_SETFL, O_NONBLOCK);

  ProcessResult result;
  std::string_view unsent = process.input;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(process.timeout);
  for (bool ended = false, quiet = false; !(ended && quiet) && !result.timed_out;) {
    ended = has_ended(child);
    if (ended) kill(-child, SIGKILL);
    std::array<pollfd, 3> waits{
        {{input.write_end.get(), POLLOUT, 0}, {output.read_end.get(), POLLIN, 0}, {errors.read_end.get(), POLLIN, 0}}};
    const int patience = output.read_end || errors.read_end ? 50 : 1;
    quiet = poll(waits.data(), waits.size(), ended ? 0 : patience) == 0;
    if (waits[0].revents != 0) write_some(input.write_end, unsent);
    if (waits[1].revents != 0) read_some(output.read_end, result.output, process.max_output);
    if (waits[2].revents != 0) read_some(errors.read_end, result.errors, process.max_output);
    result.timed_out = std::chrono::steady_clock::now() > deadline;
  }
  kill(-child, SIGKILL);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  result.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return result;
}

std::optional<Path> find_program(const std::string& name) {
  const auto runs = [](const Path& path) { return is_file(path) && access(path.c_str(), X_OK) == 0; };
  if (contains(name, "/")) return runs(name) ? std::optional(fs::absolute(name)) : std::nullopt;
  const std::string folders = environment("PATH").value_or("");
  for (const auto folder : split(folders, ':')) {
    if (!folder.empty() && runs(Path(folder) / name)) return fs::absolute(Path(folder) / name);
  }
  return std::nullopt;
}

std::string shell_quote(std::string_view word) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:,+@";
  if (!word.empty() && word.find_first_not_of(plain) == std::string_view::npos) return std::string(word);
  return "'" + replace_all(word, "'", "'\\''") + "'";
}

// What the command printed is never shown: a failing one may have printed the key.
std::string find_secret(const std::string& command, std::string_view setting, const char* variable) {
  std::string secret = environment(variable).value_or("");
  if (!command.empty()) {
    const ProcessResult result = run_process({.arguments = {"/bin/sh", "-c", command}});
    if (result.timed_out) fail("{} did not finish", setting);
    if (!result.ok()) fail("{} failed with exit code {}", setting, result.exit_code);
    if (trim(result.output).empty()) fail("{} printed no key", setting);
    // Password managers print notes after the first line.
    secret = split_lines(trim(result.output)).front();
  }
  if (trim(secret).find_first_of("\r\n") != std::string_view::npos) fail("the key has a line break in it");
  return std::string(trim(secret));
}

}  // namespace cm
