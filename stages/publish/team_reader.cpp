#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/git.h"
#include "index/memories.h"
#include "stages/gate/admission.h"
#include "stages/publish/target.h"
#include "stages/publish/team_file.h"
#include "stages/publish/team_lines.h"
#include "text/decoding.h"
#include "text/publishable.h"

namespace cm::publish {
namespace {

constexpr std::string_view not_on_branch = "not in this branch's team file";
constexpr double team_confidence = 0.9;

class TeamReader {
 public:
  TeamReader(index::Store& store, const index::Location& location, TeamLines lines)
      : store_(store),
        db_(store.db()),
        location_(location),
        file_(team_file_of(location)),
        lines_(std::move(lines)),
        known_(load_known_lines(db_, location)) {}

  Strings read() {
    // Lines that have gone step aside first, so that what replaces them meets neither a rival nor a tombstone.
    std::set<std::string> withdrawn;
    for (const auto& [wording, line] : known_) {
      if (!lines_.live.contains(wording) && set_aside(wording, line)) withdrawn.insert(line.memory);
    }
    std::erase_if(known_, [&](const auto& line) { return !lines_.live.contains(line.first); });
    for (const auto& [time, wording] : arrivals()) known_[wording] = {take_in(wording), time};
    for (const auto& id : withdrawn) {
      auto memory = index::find_memory(db_, id);
      if (!memory || memory->status != index::Status::stale) continue;
      index::change_status(db_, *memory, index::Status::forgotten, "removed from the team file");
      notes_.push_back("Forgot, as it was removed from the team file: " + memory->value);
    }
    save_known_lines(db_, location_, known_);
    return notes_;
  }

 private:
  // Oldest first.
  std::set<std::pair<Time, std::string>> arrivals() const {
    std::set<std::pair<Time, std::string>> found;
    for (const auto& [wording, line] : lines_.live) {
      const auto known = known_.find(wording);
      if (known == known_.end() || known->second.time != line.time) found.emplace(line.time, wording);
    }
    return found;
  }

  Strings live_values() const {
    Strings values;
    for (const auto& [wording, line] : lines_.live) values.push_back(line.value);
    return values;
  }

  // Returns whether someone meant the line to go. Otherwise git took it: a stash, a reset or another branch.
  bool set_aside(const std::string& wording, const KnownLine& line) {
    auto memory = index::find_memory(db_, line.memory);
    if (!memory || memory->scope != index::Scope::team || wording_id(memory->value) != wording) return false;
    if (memory->status != index::Status::active && memory->status != index::Status::pending) return false;
    const auto mark = lines_.retired.find(wording);
    const bool meant = mark == lines_.retired.end() ? was_deleted(*memory) : mark->second >= line.time;
    if (meant || !has_own_evidence(db_, *memory))
      index::change_status(db_, *memory, index::Status::stale, std::string(not_on_branch));
    return meant;
  }

  // A line that this branch's history once had can be missing only because someone deleted it.
  bool was_deleted(const index::Memory& memory) const {
    const auto checkout = Checkout::containing(location_.checkout);
    if (!checkout) return true;
    return !checkout->git({"log", "-1", "--full-history", "--format=%H", "-S" + memory.value, "HEAD", "--", file_})
                .value_or("")
                .empty();
  }

  // Gives the id of the memory that now stands for the line.
  std::string take_in(const std::string& wording) {
    const TeamLine& line = lines_.live.at(wording);
    if (!admission_) admission_.emplace(store_, vocabulary_.emplace(db_), location_, live_values());
    // A line with no date is new, and one from a clock that runs ahead must not win for ever.
    const Time time = line.time == 0 ? now() : std::min(line.time, now());
    const index::Candidate candidate{
        .category = line.category,
        .key = line.key,
        .value = line.value,
        .scope = index::Scope::team,
        .confidence = team_confidence,
        .evidence = {from_team, index::Origin::person, file_, line.number, line.value, time},
        .hold_reason = store_.settings.flag("team.trust") ? "" : "from the team file, and team.trust is off"};
    const gate::Admitted admitted = admission_->admit(candidate);
    index::Memory memory = admitted.memory;
    if (admitted.fate == gate::Fate::blocked || memory.scope == index::Scope::global) return "";
    if (admitted.fate == gate::Fate::active) notes_.push_back("From the team: " + memory.value);

    const bool returns = memory.status == index::Status::stale && memory.reason == not_on_branch;
    if (!returns && memory.status != index::Status::active && memory.status != index::Status::pending) {
      return memory.scope == index::Scope::team && wording_id(memory.value) == wording ? memory.id : "";
    }
    if (yields_to(wording, memory)) return store_repeat(line, memory);
    if (memory.scope != index::Scope::team && !candidate.hold_reason.empty()) return "";
    if (wording_id(memory.value) != wording || memory.scope != index::Scope::team) take_wording(memory, line);
    returns ? index::change_status(db_, memory,
                                   candidate.hold_reason.empty() ? index::Status::active : index::Status::pending,
                                   candidate.hold_reason)
            : save_memory(db_, memory);
    admission_->gate().note(memory);
    return memory.id;
  }

  // Of two lines that say the same, every clone keeps the older one.
  bool yields_to(const std::string& wording, const index::Memory& twin) const {
    const auto other = lines_.live.find(wording_id(twin.value));
    return other != lines_.live.end() && twin.scope == index::Scope::team &&
           std::pair(other->second.time, other->first) < std::pair(lines_.live.at(wording).time, wording);
  }

  static void take_wording(index::Memory& memory, const TeamLine& line) {
    memory.scope = index::Scope::team;
    memory.category = line.category;
    if (!line.key.empty()) memory.key = text::publishable_key(line.key);
    memory.value = text::publishable_value(line.value);
    memory.paths.clear();
    memory.pinned = false;
    memory.heading = memory.verbatim = "";
  }

  // Stored as retired, since publishing keeps any line of the block that the store does not know.
  std::string store_repeat(const TeamLine& line, const index::Memory& kept) {
    index::Memory repeat{.id = index::memory_id(db_, location_.project, "repeat\n" + line.value),
                         .project = kept.project,
                         .key = kept.key,
                         .superseded_by = kept.id,
                         .stated = std::min(line.time, kept.stated)};
    take_wording(repeat, line);
    index::add_evidence(db_, repeat.id,
                        {from_team, index::Origin::person, file_, line.number, repeat.value, repeat.stated});
    index::change_status(db_, repeat, index::Status::superseded, "repeated by " + kept.id);
    return repeat.id;
  }

  index::Store& store_;
  index::Database& db_;
  const index::Location& location_;
  Path file_;
  TeamLines lines_;
  KnownLines known_;
  std::optional<index::Vocabulary> vocabulary_;
  std::optional<gate::Admission> admission_;
  Strings notes_;
};

}  // namespace

Path team_file_of(const index::Location& location) {
  return location.checkout / ".claude/team-memory.md";
}

Strings read_team_file(index::Store& store, const index::Location& location) {
  const Path file = team_file_of(location);
  // A missing file, as on an old branch, says nothing about its lines.
  if (!is_file(file)) return {};
  require_writable_place(store, location, file);
  const std::string text = read_file(file);
  text::require_editable_text(file, text);
  index::Transaction transaction(store.db());
  Strings notes = TeamReader(store, location, TeamLines::parse(text)).read();
  transaction.commit();
  return notes;
}

}  // namespace cm::publish
