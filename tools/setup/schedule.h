// The nightly run of the dispatcher. Each scheduler catches up on a night that the machine slept through.
#pragma once

#include <string>
#include <vector>

#include "base/places.h"
#include "base/settings.h"
#include "tools/setup/part.h"

namespace cm::setup {

class Schedule {
 public:
  Schedule(const Places& places, const Settings& settings) : places_(places), settings_(settings) {}

  static bool is_scheduler(std::string_view name);
  // The one that install.scheduler names or, for "auto", the first that works here; else "none".
  std::string choose() const;
  std::vector<Part> parts(const std::string& scheduler) const;

  // Once the parts are written, and before they are removed.
  void start(const std::string& scheduler) const;
  void stop(const std::string& scheduler) const;
  bool is_running(const std::string& scheduler) const;

  Content read_crontab() const;
  void write_crontab(const Content& content) const;

  Path log_file() const { return places_.data / "nightly.log"; }

 private:
  Path launchd_file() const;

  const Places& places_;
  const Settings& settings_;
};

}  // namespace cm::setup
