// Reads conversations out of files that hold many.
#pragma once

#include "agents/transcript.h"

namespace cm::agents {

// The source that it is, as yet unread and in no project.
index::Source source_from(const Format& format, const Path& file, const Bundled& bundled);
bool is_bundled(const index::Source& source);

// `bundled` and `rules` must outlive the reading.
std::unique_ptr<Reading> open_bundled(const Format& format, const index::Source& source, const Bundled& bundled,
                                      const index::PrivacyRules& rules);

// The fields of a file that has a line of JSON for each thing typed, in any conversation.
struct HistoryFields {
  std::string_view conversation;
  std::string_view folder;
  std::string_view time;
  Time unit = 1;
};

// A line that names no conversation is left out, since nothing tells whether it is private.
std::vector<Bundled> list_history(const Path& file, const HistoryFields& fields, const IsWanted& is_wanted);

}  // namespace cm::agents
