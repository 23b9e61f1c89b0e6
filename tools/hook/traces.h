// The small files that hooks keep beside the store. Hooks never write to the store: it may be locked, and a commit is
// slow.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/clock.h"
#include "base/files.h"
#include "base/strings.h"

namespace cm::hook {

class Traces {
 public:
  explicit Traces(Path data_folder) : data_(std::move(data_folder)) {}

  const Path& data_folder() const { return data_; }
  Path file(std::string_view name) const { return data_ / "hooks" / name; }
  // One that remove_old_files() may take. `key` is any text.
  Path passing_file(std::string_view kind, std::string_view key) const;

  // These create the folders. They do not sync, and fail without a word.
  void write(const Path& path, std::string_view content) const;
  void append(const Path& path, std::string_view content) const;
  void touch(const Path& path) const;

  // The readers then keep that conversation out.
  void switch_off(std::string_view session) const;
  bool was_switched_off(std::string_view session) const;

  // Held, and shared, by each process that is making a checkpoint.
  Descriptor announce_checkpoint() const;
  void wait_for_checkpoints(Time patience) const;

  void remove_old_files() const;

 private:
  Descriptor open_to_write(const Path& path, int flags) const;

  Path data_;
};

// How long ago the file was changed; nothing if there is none.
std::optional<Time> age_of(const Path& file);

// Starts a program in a session of its own and does not wait. Its standard input is `input`, if that is open; its
// output goes to `log`.
void start_detached(Strings arguments, const Descriptor& input, const Path& log);

}  // namespace cm::hook
