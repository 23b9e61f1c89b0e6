// Finds and reads the transcripts of every agent.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <functional>
#include "agents/conversation.h"
#include "agents/record.h"
#include "base/places.h"
#include "index/store.h"

namespace cm::agents {

struct Batch {
  index::Source source;  // with the cursor, stamp and other facts as of the end of this batch
  std::vector<index::Turn> turns;
  std::map<std::int64_t, Path> folders;  // see Conversation
  std::vector<LineRange> rewinds;
  // What is typed in the part of the file that an older reader has stored. None of it is in `turns`.
  std::optional<std::vector<index::Turn>> heard_again;
  // The times of all typed turns that are left, if the agent erases what is rewound.
  std::optional<std::vector<Time>> left_standing;
  std::int64_t skipped_lines = 0;
  std::int64_t bytes = 0;
  bool is_private = false;  // a privacy marker was typed
  bool is_closed = false;   // or one that only the repository's settings name
  bool is_last = true;
};

// One pass over one source, whatever its kind. It touches no store, so it may run on any thread.
class Reading {
 public:
  virtual ~Reading() = default;

  // A bounded amount of what is new. Throws an Error that names the file.
  virtual Batch next() = 0;
};

// Turns the records of one file, in order, into calls on its Conversation.
class FormatReader {
 public:
  virtual ~FormatReader() = default;

  // Returns false for a record of a type that it does not read.
  virtual bool read(const Field& record, std::int64_t line) = 0;
  // The file ends here, for now.
  virtual void finish() {}
  // What it must know to go on when the file has grown. It is stored, so any text in it must be redacted.
  virtual Json save() const = 0;
};

using OpenReader = std::unique_ptr<FormatReader> (*)(Conversation& conversation, const Json& saved);

struct BundledRecord {
  std::int64_t line = 0;
  Time changed = 0;
  std::string json;
};

// One conversation in a file that holds many.
struct Bundled {
  Head head;
  FileStamp stamp;                                      // changes when this conversation does
  Path transcript;                                      // where its own file would be, which may be excluded
  std::function<std::vector<BundledRecord>()> records;  // may run on any thread
};

// Given a conversation's id, without the kind.
using IsWanted = std::function<bool(std::string_view id)>;

// A database, or the list of all that was typed. It is read for each conversation that has no transcript.
struct Bundle {
  Path (*file)(const Places& places) = nullptr;
  std::vector<Bundled> (*list)(const Path& file, const IsWanted& is_wanted) = nullptr;
  OpenReader open = nullptr;
};

struct Format {
  std::string_view kind;  // the agent's name
  // These three are null if it keeps no file for each conversation.
  std::vector<Path> (*folders)(const Places& places) = nullptr;
  // For each name at any depth in those folders, given as a path relative to the folder.
  bool (*is_transcript)(std::string_view path) = nullptr;
  OpenReader open = nullptr;  // `saved` is null at the start of a file
  Bundle bundle;
  bool erases_rewound = false;
};

template <typename Reader>
std::unique_ptr<FormatReader> open_reader(Conversation& conversation, const Json& saved) {
  return std::make_unique<Reader>(conversation, saved);
}

// One for each of all_agents().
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

// Whether an older reader stored it.
bool is_outdated(const index::Source& source);

struct SourceText {
  index::Source source;
  std::vector<index::Turn> turns;
};

// The turns of one transcript of any agent, without storing them. Nothing if it is private or holds no conversation.
// Throws if it cannot be read.
std::optional<SourceText> peek_transcript(index::Store& store, const Path& file);

}  // namespace cm::agents
