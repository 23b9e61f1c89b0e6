// The extractors. Each is one file that turns a source's turns into candidates, and is listed in rules.cpp.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "index/records.h"

namespace cm {

using Candidates = std::vector<Candidate>;

// Rules, preferences, decisions and facts that a person typed.
Candidates extract_statements(const Source& source, std::span<const Turn> turns);
Candidates extract_corrections(const Source& source, std::span<const Turn> turns);
Candidates extract_accepted_proposals(const Source& source, std::span<const Turn> turns);
// The build, test and lint commands that succeeded.
Candidates extract_working_commands(const Source& source, std::span<const Turn> turns);
Candidates extract_command_fixes(const Source& source, std::span<const Turn> turns);
// Design tokens, routes, settings and dependencies.
Candidates extract_structure(const Source& source, std::span<const Turn> turns);
Candidates extract_commit_messages(const Source& source, std::span<const Turn> turns);
Candidates extract_logged_decisions(const Source& source, std::span<const Turn> turns);
Candidates extract_agent_memory(const Source& source, std::span<const Turn> turns);

// A written path, relative to where the source ran; empty if it lies outside.
inline std::string project_file(const Source& source, const Path& path) {
  const Path file =
      path.is_relative() ? path.lexically_normal() : path.lexically_normal().lexically_relative(source.cwd);
  return file.empty() || *file.begin() == ".." ? Path() : file;
}

// `quote` must be part of the turn's text.
inline Evidence evidence_from(const Source& source, const Turn& turn, std::string_view quote, Origin origin) {
  return {.source = source.id,
          .origin = origin,
          .file = source.file,
          .line = turn.line,
          .quote = std::string(quote),
          .time = turn.time,
          .turn = turn.id};
}

}  // namespace cm
