// When checks fire in one conversation. The hooks and the replay over history both ask here, so they agree.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "index/checks.h"
#include "text/command_line.h"

namespace cm::index {

// Whether one of the globs covers the file, which is relative to the checkout.
bool covers_file(const Strings& globs, const std::string& file);

// A check that holds something back does so once, and then not before there is a new edit. So none can trap the agent.
class Watch {
 public:
  using Fired = std::vector<const Check*>;
  struct Edit {
    std::string file;  // relative to the checkout
    std::string added;
    std::string removed;
  };

  // `checks` must outlive it. `marked` is what marked() gave earlier in the conversation.
  explicit Watch(std::span<const Check> checks, std::set<std::string> marked = {})
      : checks_(checks), marked_(std::move(marked)) {}

  // A project's checks see only `in_project`, the line without what it runs elsewhere.
  Fired command(const text::CommandLine& whole, const text::CommandLine& in_project);
  // Of one tool call. If any is denied, only those that deny are given.
  Fired edits(std::span<const Edit> made);
  // Whether any check looks at what an edit adds and removes.
  bool counts_text() const;
  Fired stop();
  // Nothing is owed any more.
  void forgive();

  // The ids of the requirements that are owed, and of the reminders that were given.
  const std::set<std::string>& marked() const { return marked_; }

 private:
  std::span<const Check> checks_;
  std::set<std::string> marked_;
};

}  // namespace cm::index
