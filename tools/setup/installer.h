// Plans and makes the changes of `cm install` and `cm uninstall`. A receipt beside the store lists what is installed.
#pragma once

#include <string>
#include <vector>

#include "index/runs.h"
#include "index/store.h"
#include "tools/setup/schedule.h"

namespace cm::setup {

struct Wishes {
  Strings agents;
  std::string scheduler;  // "none" takes an existing schedule out; empty leaves it
  Path git_hook_in;       // a checkout, or empty
  Path decisions_in;      // likewise
};

struct Step {
  Part part;
  bool removes = false;
  Content before;
  Content after;

  bool changes() const { return before != after; }
};

class Installer {
 public:
  Installer(const Places& places, const Settings& settings);

  // Plans change nothing. They throw if any file does not parse, so that none is touched.
  std::vector<Step> plan_install(const Wishes& wishes) const;
  // Of these owners' parts (see Part::owner), or of all if there are none.
  std::vector<Step> plan_uninstall(const Strings& owners) const;

  void apply(const std::vector<Step>& steps);

  // Without their hooks, server and text.
  const std::vector<Part>& installed() const { return installed_; }
  // Empty if there is no schedule.
  std::string installed_scheduler() const;
  const Schedule& schedule() const { return schedule_; }

 private:
  Content read(const Part& part) const;
  Step adding(Part part) const;
  Step removing(Part part) const;
  void write(const Step& step) const;
  void save_receipt() const;

  const Places& places_;
  Schedule schedule_;
  std::vector<Part> installed_;
  Strings made_folders_;
};

// What it takes to remove our block from every file that we publish to, but for those that a team shares.
std::vector<index::FileChange> plan_block_removal(index::Store& store);

// Logged under the living Run. The memories stay in the store.
void remove_blocks(index::Store& store, const std::vector<index::FileChange>& changes);

}  // namespace cm::setup
