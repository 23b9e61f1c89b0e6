// The extractors. Each is one file that turns a source's turns into candidates, and is listed in rules.cpp.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "index/records.h"
#include "index/sources.h"

namespace cm::rules {

using Candidates = std::vector<index::Candidate>;

// A command that was seen once is seldom worth a decision.
inline constexpr double observed_confidence = 0.2;

// Rules, preferences, decisions and facts that a person typed.
Candidates extract_statements(const index::Source& source, std::span<const index::Turn> turns);
Candidates extract_corrections(const index::Source& source, std::span<const index::Turn> turns);
Candidates extract_accepted_proposals(const index::Source& source, std::span<const index::Turn> turns);
// The build, test and lint commands that succeeded.
Candidates extract_working_commands(const index::Source& source, std::span<const index::Turn> turns);
Candidates extract_command_fixes(const index::Source& source, std::span<const index::Turn> turns);
// Design tokens, routes, settings and dependencies.
Candidates extract_structure(const index::Source& source, std::span<const index::Turn> turns);
Candidates extract_commit_messages(const index::Source& source, std::span<const index::Turn> turns);
Candidates extract_logged_decisions(const index::Source& source, std::span<const index::Turn> turns);
Candidates extract_agent_memory(const index::Source& source, std::span<const index::Turn> turns);

// A written path, relative to where the source ran; empty if it lies outside.
inline std::string project_file(const index::Source& source, const Path& path) {
  const Path file =
      path.is_relative() ? path.lexically_normal() : path.lexically_normal().lexically_relative(source.cwd);
  return file.empty() || *file.begin() == ".." ? Path() : file;
}

}  // namespace cm::rules
