// The plain records that stages pass to each other. docs/store.md describes what each one means.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"
#include "base/files.h"
#include "base/json.h"
#include "base/strings.h"
#include "index/standing.h"
#include "text/data_points.h"

namespace cm::index {

using RowId = std::int64_t;

enum class Category {
  design,
  architecture,
  api,
  conventions,
  config,
  commands,
  pitfalls,
  style,
  tools,
  preferences,
  patterns
};
constexpr auto names_of(Category /*tag*/) {
  return std::to_array<std::string_view>({"design", "architecture", "api", "conventions", "config", "commands",
                                          "pitfalls", "style", "tools", "preferences", "patterns"});
}

enum class Scope { session, workspace, project, team, global };
constexpr auto names_of(Scope /*tag*/) {
  return std::to_array<std::string_view>({"session", "workspace", "project", "team", "global"});
}

enum class Origin { person, observed, script, agent };
constexpr auto names_of(Origin /*tag*/) {
  return std::to_array<std::string_view>({"person", "observed", "script", "agent"});
}

enum class Verdict { fresh, duplicate, conflict };
constexpr auto names_of(Verdict /*tag*/) {
  return std::to_array<std::string_view>({"new", "duplicate", "conflict"});
}

struct Project {
  RowId id = 0;        // 0 while it is not in the store
  Path root;           // the path under which it was first seen; this is what JSON output calls `project`
  std::string remote;  // normalised; empty if unknown
};

enum class TurnKind {
  prompt,     // typed, at the prompt or while the agent worked, or as a slash command's arguments
  refusal,    // typed as the reason for refusing a tool call
  answer,     // given to the agent's question, which is in `detail`
  interrupt,  // the agent was stopped, or a call refused, without words
  brief,      // what an agent told its subagent
  reply,      // the agent's text
  command,    // `text` is the command line; `detail` is the gist of its error
  write,      // `text` is the path; `detail` is the start of the new text
  read,       // `text` is the path
  section,    // a part of a note; `detail` is its heading
};
constexpr auto names_of(TurnKind /*tag*/) {
  return std::to_array<std::string_view>(
      {"prompt", "refusal", "answer", "interrupt", "brief", "reply", "command", "write", "read", "section"});
}

// Of a tool call, except that `rewound` is of words that the person took back by going to an earlier point.
enum class Outcome { none, ok, failed, refused, rewound };
constexpr auto names_of(Outcome /*tag*/) {
  return std::to_array<std::string_view>({"none", "ok", "failed", "refused", "rewound"});
}

// One redacted message or tool event of a source.
struct Turn {
  RowId id = 0;  // rises in reading order
  std::string source;
  std::int64_t fingerprint = 0;  // the same in every file that replays the turn
  TurnKind kind = TurnKind::prompt;
  Origin origin = Origin::person;
  Outcome outcome = Outcome::none;
  std::int64_t line = 0;
  Time time = 0;
  std::string text;    // for a person's turn, only what they typed
  std::string detail;  // for a prompt, the start of what was pasted into it: context, never evidence

  // Whether these are a person's or a script's own words.
  bool is_typed() const { return kind == TurnKind::prompt || kind == TurnKind::refusal || kind == TurnKind::answer; }
  bool is_rewound() const { return outcome == Outcome::rewound; }
  bool went_wrong() const { return outcome == Outcome::failed || outcome == Outcome::refused; }
  // Whether `text` is a path.
  bool is_of_a_file() const { return kind == TurnKind::read || kind == TurnKind::write; }
};

// The kinds of source that are no conversation. Any other kind is the name of an agent.
inline constexpr std::string_view note_kind = "note";
inline constexpr std::string_view commit_kind = "commit";
inline constexpr std::string_view decisions_kind = "decisions";
inline constexpr std::string_view memory_kind = "memory";
inline constexpr std::string_view is_conversation_sql = "kind NOT IN ('note', 'commit', 'decisions', 'memory')";

struct Source {
  std::string id;    // such as "claude:SESSION"
  std::string kind;  // the part of the id before the colon
  RowId project = 0;
  Path file;
  std::string parent;  // the source that started this one as a subagent
  Path cwd;
  std::string branch;
  std::string title;
  Time started = 0;
  Time ended = 0;
  FileStamp stamp;  // of the file when it was last read
  Json cursor;      // the reader's own note of where to go on
  std::int64_t skipped_lines = 0;
  std::string error;    // why the last read failed
  bool hidden = false;  // kept out for privacy: nothing of it is stored
  int extractor = 0;    // the version of the rules that dreamt it
  RowId dreamt_to = 0;  // the last turn that they saw

  bool is_conversation() const {
    return kind != note_kind && kind != commit_kind && kind != decisions_kind && kind != memory_kind;
  }
};

// What stands for a source when a memory comes from no conversation.
inline constexpr const char* from_command_line = "cli";
inline constexpr const char* from_block = "block";
inline constexpr const char* from_team = "team";

// Who noticed a sighting and how sure they were, the weakest first.
enum class Grade {
  guess,       // the rules: it may be meant to last
  likely,      // a model or an agent, with a true quote
  noted,       // an agent wrote it down for itself
  works,       // a command that succeeded
  fix,         // a command that worked where another had just failed
  order,       // the rules: an outright standing order that reads well alone
  retraction,  // the person took the rule back
  sure,        // a model or an agent, with a true quote
  team,        // a line of the team file
  given,       // by hand
};
constexpr auto names_of(Grade /*tag*/) {
  return std::to_array<std::string_view>(
      {"guess", "likely", "noted", "works", "fix", "order", "retraction", "sure", "team", "given"});
}

// A sighting: one time that a thing was said or happened.
struct Evidence {
  std::string source;  // a source's id, or one of the three above
  Origin origin = Origin::person;
  Path file;
  std::int64_t line = 0;
  std::string quote;
  Time time = 0;
  RowId turn = 0;
  Grade grade = Grade::guess;
  double confidence = 0;    // ranks the inbox, and publishes nothing
  std::string doubt;        // for people: why it has no higher grade
  Strings supersedes;       // ids of memories that its reader says it overturns
  std::string contradicts;  // the same for a line of an instruction file, by its text
};

// Whether a person's own words stand behind it beyond doubt.
inline bool is_firm(const Evidence& sighting) {
  return sighting.origin == Origin::person && sighting.grade >= Grade::order && sighting.grade != Grade::retraction;
}

// A sighting with a wording, on its way to the gate.
struct Candidate {
  Category category = Category::conventions;
  std::string key;
  std::string value;
  Scope scope = Scope::project;
  Evidence evidence;
  Strings paths;  // for the workspace scope: globs relative to the project
};

// One wording.
struct Memory {
  std::string id;
  RowId project = 0;
  Scope scope = Scope::project;
  Category category = Category::conventions;
  std::string key;
  std::string value;
  std::string heading;   // while it is pinned, where the person put the line
  std::string verbatim;  // and the line as they wrote it
  Strings paths;
  Time added = 0;
  Time decided = 0;  // when it got its status
  Standing standing;

  Status status() const { return standing.status(); }
  bool is_active() const { return status() == Status::active; }
  // Published, or waiting to be.
  bool is_live() const { return is_active() || status() == Status::pending; }
};

struct Importance {
  int score = 5;
  Json factors = Json::object();
};

struct Section {
  std::string id;
  std::string title;
  Strings concepts;
  std::int64_t first_line = 0;  // in the source's file; 0 if unknown
  std::int64_t last_line = 0;
};

// The digest of one source.
struct Entry {
  std::string source;
  std::string slug;
  std::string locale = "en";
  std::string thesis;
  Importance importance;
  Strings concepts;
  std::vector<text::DataPoint> data_points;
  std::vector<Section> sections;
  std::vector<Candidate> memories;
  std::string author = "rules";  // or "agent", or a model's name
  Strings given_concepts;        // those that an author other than the rules named; `concepts` is drawn from them too

  bool is_flagship() const { return importance.score >= 7; }
  bool is_by_rules() const { return author == "rules"; }
};

// A topic in the pool. Ideas of kind `memory` are simply pending memories.
struct Idea {
  std::string id;
  RowId project = 0;
  std::string title;
  std::string angle;
  Status status = Status::pending;
  Time added = 0;
};

}  // namespace cm::index
