// Finds and reads the transcripts of every agent.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "agents/format.h"
#include "agents/reading.h"

namespace cm::agents {

std::span<const Format> transcript_formats();
// Null for a kind of source that is not a transcript.
const Format* format_of(std::string_view kind);

// In order of name. Warns of a folder that cannot be listed.
std::vector<std::string> find_transcripts(const Format& format, const Path& folder);

// Nothing if the file holds no conversation, or none yet. Throws if it cannot be read.
// Warns if its lines are of another format, unless `is_guess` says that they may well be.
std::optional<Head> read_head(const Format& format, const Path& file, bool is_guess = false);

// The source that a head describes, as yet unread and in no project.
index::Source source_from(const Format& format, const Path& file, const Head& head);
// The names that it shares with its forks, parent and subagents.
Strings ties_of(const Format& format, const Head& head);

// `rules` must outlive the reading.
std::unique_ptr<Reading> open_transcript(const Format& format, const index::Source& source,
                                         const index::PrivacyRules& rules);

}  // namespace cm::agents
