// From files on disk to redacted turns in the store.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <memory>
#include "index/privacy.h"
#include "index/projects.h"

namespace cm::agents {
struct Bundled;
}

namespace cm::read {

enum class SourceState {
  fresh,    // never read
  grown,    // has changed since it was read
  failed,   // the last attempt failed; `source.error` says why
  undreamt  // read, but the rules have not seen all of it, or older rules did
};
constexpr auto names_of(SourceState /*tag*/) {
  return std::to_array<std::string_view>({"new", "grown", "failed", "read"});
}

struct PendingSource {
  index::Source source;  // as stored; for a new one, what its first records tell
  index::Location location;
  SourceState state = SourceState::fresh;
  std::int64_t unread_bytes = 0;
  std::int64_t modified_ns = 0;
  Strings ties;                                    // names that it shares with its forks, parent and subagents
  std::shared_ptr<const agents::Bundled> bundled;  // if its file holds other conversations too
};

struct Survey {
  // Oldest first, except that failed ones come last, so that they never fill a bounded batch.
  std::vector<PendingSource> pending;
  std::int64_t files_found = 0;  // of the selected project, pending or not
  std::vector<Path> looked_in;
};

// Finds what needs dreaming in one project, or in all. Stores no text, and works on a store open only for reading.
// A source whose `extractor` is below `extractor_version`, or that has turns after `dreamt_to`, is `undreamt`.
Survey survey_sources(index::Store& store, const std::optional<index::Location>& selection, int extractor_version);

// Says where the survey looked, for when it found no file.
std::string nothing_found_message(const Survey& survey);

struct ReadResult {
  index::Source source;  // as now stored, with `error` or `hidden` set if that is how it went
  std::int64_t skipped_lines = 0;
  std::int64_t bytes = 0;
  std::map<std::string, index::Source> visits;  // to other projects; each gets a result of its own
};

// Reads what is new in each source into the store, and calls `on_read` for each, in order, on the calling thread.
// `on_read` runs inside a transaction. A source that cannot be read does not throw. Stops early, losing nothing, once
// `on_read` returns false.
void read_sources(index::Store& store, std::span<const PendingSource> sources,
                  const std::function<bool(const ReadResult&)>& on_read);

// The source of that name (see resolve_source), read first if it is new or has grown. Throws if it is private.
index::Source fresh_source(index::Store& store, std::string_view name);

// The project's conversations whose files were written to last, read or not, the latest first. Without subagents.
std::vector<index::Source> latest_conversations(index::Store& store, const index::Location& location, size_t most);

}  // namespace cm::read
