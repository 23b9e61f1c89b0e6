#include <algorithm>
#include <set>

#include "base/git.h"
#include "index/memories.h"
#include "stages/gate/admission.h"
#include "stages/publish/team_file.h"
#include "stages/publish/team_lines.h"
#include "text/decoding.h"
#include "text/publishable.h"

namespace cm::publish {
namespace {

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
    std::vector<index::Decision> withdrawn;
    bool changed = false;
    for (const auto& [wording, line] : known_) {
      if (lines_.live.contains(wording)) continue;
      changed = true;
      if (set_aside(wording, line)) withdrawn.push_back({line.memory, index::Deed::leave_team});
    }
    std::erase_if(known_, [&](const auto& line) { return !lines_.live.contains(line.first); });
    Strings news;
    for (const auto& [time, wording] : arrivals()) {
      changed = true;
      known_[wording] = {take_in(lines_.live.at(wording), news), time};
    }
    if (changed) gate::settle(store_, location_.project.id);
    for (const auto& id : news) {
      const auto memory = index::find_memory(db_, id);
      if (memory && memory->is_active()) notes_.push_back("From the team: " + memory->value);
    }
    for (const auto& decision : withdrawn) index::clear_absence(db_, decision.memory, index::Reason::off_branch);
    gate::decide(store_, location_.project.id, withdrawn);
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

  // Returns whether someone meant the line to go. Otherwise git took it: a stash, a reset or another branch.
  bool set_aside(const std::string& wording, const KnownLine& line) {
    auto memory = index::find_memory(db_, line.memory);
    if (!memory || memory->scope != index::Scope::team || wording_id(memory->value) != wording) return false;
    if (memory->status() == index::Status::forgotten) return false;
    const auto mark = lines_.retired.find(wording);
    const bool meant = mark == lines_.retired.end() ? was_deleted(*memory) : mark->second >= line.time;
    if (meant || !has_own_evidence(db_, *memory)) index::note_absence(db_, {memory->id, index::Reason::off_branch});
    const bool was_live = memory->is_live();
    if (meant && was_live) notes_.push_back("Forgot, as it was removed from the team file: " + memory->value);
    return meant && was_live;
  }

  // A line that this branch's history once had can be missing only because someone deleted it.
  bool was_deleted(const index::Memory& memory) const {
    const auto checkout = Checkout::containing(location_.checkout);
    if (!checkout) return true;
    return !checkout->git({"log", "-1", "--full-history", "--format=%H", "-S" + memory.value, "HEAD", "--", file_})
                .value_or("")
                .empty();
  }

  // Gives the id of the team memory that now stands for the line, and adds it to `news` unless it was published.
  std::string take_in(const TeamLine& line, Strings& news) {
    if (text::publishable_value(line.value).empty() || was_purged(db_, location_, line)) return "";
    if (!vocabulary_) vocabulary_.emplace(db_);
    // A line with no date is new, and one from a clock that runs ahead must not win for ever.
    const Time time = line.time == 0 ? now() : std::min(line.time, now());
    const std::string id = gate::record(db_, *vocabulary_, location_.project,
                                        {.category = line.category,
                                         .key = line.key,
                                         .value = line.value,
                                         .scope = index::Scope::team,
                                         .evidence = {.source = index::from_team,
                                                      .file = file_,
                                                      .line = line.number,
                                                      .quote = line.value,
                                                      .time = time,
                                                      .grade = index::Grade::team,
                                                      .confidence = 1}});
    index::Memory memory = index::find_memory(db_, id).value_or(index::Memory());
    index::clear_absence(db_, id, index::Reason::off_branch);
    if (!memory.is_active()) news.push_back(id);
    const bool is_ours_alone = memory.scope < index::Scope::team && memory.status() != index::Status::forgotten;
    if (is_ours_alone && store_.settings.flag("team.trust")) {
      memory.scope = index::Scope::team;
      memory.category = line.category;
      if (!line.key.empty()) memory.key = text::publishable_key(line.key);
      memory.paths.clear();
      memory.heading = memory.verbatim = "";
      index::save_wording(db_, memory);
    }
    return memory.scope == index::Scope::team ? id : "";
  }

  index::Store& store_;
  index::Database& db_;
  const index::Location& location_;
  Path file_;
  TeamLines lines_;
  KnownLines known_;
  std::optional<index::Vocabulary> vocabulary_;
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
