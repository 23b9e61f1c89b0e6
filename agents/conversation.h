// What a format's reader reports to. It bounds and redacts every text, so that no reader can forget to.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "agents/typed_text.h"
#include "index/privacy.h"
#include "index/records.h"

namespace cm::agents {

// What the first records of a transcript tell.
struct Head {
  std::string id;      // without the kind, as is `parent`
  std::string parent;  // for a subagent
  std::string origin;  // anything that only this conversation and its forks have: the id it was forked from
  Path cwd;
  std::string remote;
  std::string branch;
  Time started = 0;
  bool complete = false;
};

// Where a turn is, and what tells it from a turn with the same text.
struct Place {
  std::int64_t line = 0;
  Time time = 0;
  std::string key;  // the same in each file that replays the turn, and in no other
};

// A tool call whose outcome may not be known yet. Its texts are already redacted.
struct Call {
  std::string id;
  index::TurnKind kind = index::TurnKind::command;
  Place place;
  std::string text;
  std::string detail;
};

// From `first` up to, and without, `end`.
struct LineRange {
  std::int64_t first = 0;
  std::int64_t end = 0;
  bool stands = false;  // the opposite of a rewind
};

class Conversation {
 public:
  // Without rules it keeps no turns: that is for finding the head.
  Conversation(const Path& transcript, const index::PrivacyRules* rules) : file(transcript), rules_(rules) {}

  // A reader sets these as it learns them.
  Path file;
  Head head;
  std::string branch;
  std::string title;
  void set_folder(std::string_view folder);
  const std::string& folder() const { return folder_; }
  // The folder that it worked in from each of these lines on.
  std::map<std::int64_t, Path> folders;

  // A prompt, refusal or answer. With the origin `agent` it is stored as a brief.
  void typed(const Place& place, index::TurnKind kind, index::Origin origin, const TypedText& text);
  // The same as a prompt, unless the client wrote it.
  void prompt(const Place& place, index::Origin origin, const TypedText& text);
  // For a format that tells who gave a prompt only after it.
  void attribute_last_prompt(index::Origin origin);
  void interrupt(const Place& place);
  void reply(const Place& place, std::string_view text);

  void start_command(std::string_view id, const Place& place, std::string_view command);
  void start_read(std::string_view id, const Place& place, std::string_view path);
  // Keeps the lines of `text` that `old_text` lacks.
  void start_write(std::string_view id, const Place& place, std::string_view path, std::string_view text,
                   std::string_view old_text = {});
  void rename_call(std::string_view id, std::string_view new_id);
  bool is_open(std::string_view id) const;
  // Ends every call of that id. `output` matters only for a failure.
  void end_call(std::string_view id, index::Outcome outcome, std::string_view output = {});

  // Names a point that the person may go back to. Only the latest are remembered.
  void mark(std::string_view name, std::int64_t line);
  bool has_mark(std::string_view name) const;
  // What was said from that mark up to `line` is taken back. Does nothing if there is no such mark.
  void rewind_to(std::string_view name, std::int64_t line);
  void rewind_marks(std::int64_t count, std::int64_t line);
  void rewind(const LineRange& lines) { rewinds_.push_back(lines); }
  // Turns that were taken earlier may lie in these too.
  std::vector<LineRange> take_rewinds();

  // Looks for a privacy marker in text that is not, or not yet, a turn.
  void check_for_marker(const TypedText& text);
  bool is_private() const { return private_; }
  // By a marker that only the repository's settings name. Nothing more is kept, and nothing is erased.
  bool is_closed() const { return closed_; }

  // Whether the privacy rules have kept typed words out.
  bool has_withheld() const { return withheld_ || closed_; }

  size_t kept_bytes() const { return kept_bytes_; }
  std::vector<index::Turn> take_turns();
  Json save() const;
  void restore(const Json& saved);

 private:
  struct Mark {
    std::string name;  // hashed
    std::int64_t line = 0;
  };

  void add(const Place& place, index::Turn turn);
  void start(Call call);
  void hide_known_secrets(std::string& text) const;
  std::string absolute(std::string_view path) const;

  const index::PrivacyRules* rules_;
  std::string folder_;
  bool in_excluded_folder_ = false;
  bool prompted_ = false;
  bool private_ = false;
  bool closed_ = false;
  bool off_the_record_ = false;  // until the next typed turn
  Strings secrets_;              // that were typed, since the agent repeats them in any place. Never saved
  bool withheld_ = false;
  std::vector<Mark> marks_;
  std::vector<LineRange> rewinds_;
  std::vector<Call> open_calls_;
  std::vector<index::Turn> turns_;
  size_t kept_bytes_ = 0;
};

Json to_json(const Place& place);
Place place_from_json(const Json& json);

std::int64_t fingerprint_of(std::string_view key, index::TurnKind kind, std::string_view text);

}  // namespace cm::agents
