// The jobs that a project has a command for.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "text/cues.h"

namespace cm::rules {

struct Job {
  std::string_view cue;
  std::string_view key;
  std::string_view wording;
};

inline constexpr std::array<Job, 5> jobs{{{"test_command", "test command", "Run the tests with"},
                                          {"build_command", "build command", "Build with"},
                                          {"lint_command", "lint command", "Lint with"},
                                          {"type_command", "type check", "Check types with"},
                                          {"format_command", "format command", "Format the code with"}}};

// The job that a command does for the whole project, if any.
inline const Job* job_of(std::string_view command) {
  const auto* job = std::ranges::find_if(jobs, [&](const Job& each) { return text::has_cue(each.cue, command); });
  return job == jobs.end() || text::has_cue("idle_flag", command) ? nullptr : job;
}

}  // namespace cm::rules
