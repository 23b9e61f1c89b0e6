#include "stages/publish/edits.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/unicode.h"
#include "index/memories.h"
#include "index/runs.h"
#include "index/scrub.h"
#include "index/vocabulary.h"
#include "stages/gate/label.h"
#include "stages/gate/settle.h"
#include "stages/publish/layout.h"
#include "text/publishable.h"
#include "text/redact.h"
#include "text/terms.h"

namespace cm::publish {
namespace {

// At least `edit_likeness` if one line can pass for an edit of the other.
constexpr double edit_likeness = 0.4;
double likeness(const text::BlockItem& a, const text::BlockItem& b) {
  const Strings a_terms = text::terms_of(a.value(), text::Noise::keep);
  const Strings b_terms = text::terms_of(b.value(), text::Noise::keep);
  const std::set<std::string> first(a_terms.begin(), a_terms.end());
  std::set<std::string> both(b_terms.begin(), b_terms.end());
  const size_t total = first.size() + both.size();
  std::erase_if(both, [&](const std::string& term) { return !first.contains(term); });
  const double overlap = total == 0 ? 0 : 2 * static_cast<double>(both.size()) / static_cast<double>(total);
  return overlap + (!a.key().empty() && a.key() == b.key() ? edit_likeness : 0);
}

// After a crash between the note of a write and the write, either block may be the one that a person then edited.
void settle_intent(Snapshot& snapshot, const std::optional<text::Block>& found) {
  if (!snapshot.intended) return;
  if (found && found->says_same_as(*snapshot.intended)) {
    snapshot.block = *snapshot.intended;
  } else if (found) {
    std::erase_if(snapshot.block.items,
                  [&](const auto& item) { return !snapshot.intended->holds(item) && !found->holds(item); });
  }
  snapshot.intended.reset();
}

// What a person types right below a whole line of ours is a line of its own, and not the rest of a wrapped one.
void part_added_lines(text::Block& block, const text::Block& before) {
  for (auto item = block.items.begin(); item != block.items.end(); ++item) {
    for (size_t end = item->text.find('\n'); end != std::string::npos; end = item->text.find('\n', end + 1)) {
      const text::BlockItem start{.text = item->text.substr(0, end)};
      const text::BlockItem rest{.heading = item->heading, .text = item->text.substr(end + 1)};
      if (start.key().empty() || rest.text.find_first_not_of(" \t\n") != 0) continue;
      if (!before.holds(start) || before.holds(*item)) continue;
      item->text = start.text;
      item = std::prev(block.items.insert(std::next(item), rest));
      break;
    }
  }
}

// A colleague's line may reach the block some commits before it reaches the team file, and so the store.
void identify_team_lines(index::Database& db, index::RowId project, text::Block& block) {
  for (auto& item : block.items) {
    const auto known =
        item.id.empty() && !item.text.empty() ? index::memory_worded(db, project, item.value()) : std::nullopt;
    const bool is_taken = known && std::ranges::find(block.items, known->id, &text::BlockItem::id) != block.items.end();
    if (known && known->scope == index::Scope::team && !is_taken) item.id = known->id;
  }
}

class Absorber {
 public:
  Absorber(index::Store& store, const index::Location& location, const Audience& audience, const Snapshot& snapshot,
           text::Block& block, GitTrace trace)
      : store_(store),
        location_(location),
        audience_(audience),
        snapshot_(snapshot),
        block_(block),
        trace_(std::move(trace)),
        gone_(snapshot.block.items) {}

  Strings absorb() {
    std::vector<text::BlockItem*> fresh;
    std::vector<text::BlockItem*> moved;
    for (auto& item : block_.items) {
      const auto same = std::ranges::find_if(gone_, [&](const auto& old) { return old.content() == item.content(); });
      if (same == gone_.end()) {
        if (!item.text.empty()) fresh.push_back(&item);
        continue;
      }
      item.id = same->id;
      if (same->heading != item.heading && trace_.cause == Cause::person) moved.push_back(&item);
      gone_.erase(same);
    }
    for (text::BlockItem* item : fresh) take_in(*item);
    if (trace_.cause == Cause::git) std::erase_if(gone_, [&](const auto& old) { return !trace_.committed.holds(old); });
    for (text::BlockItem* item : moved) {
      if (auto memory = index::find_memory(store_.db(), item->id)) pin(*memory, *item, "moved");
    }
    decide();
    let_go();
    decide();
    return notes_;
  }

 private:
  void take_in(text::BlockItem& item) {
    if (is_notice(item)) {
      item.id = notice_id;
      return;
    }
    if (index::when_purged(store_.db(), location_.project.id, item.value()) != 0) {
      item.id = purged_id;
      index::keep_next_change_unlogged(store_.db(), snapshot_.file);
      notes_.push_back(
          fmt::format("A purged line came back to {}, and is taken out again.", snapshot_.file.filename().string()));
      return;
    }
    auto known = index::memory_worded(store_.db(), location_.project.id, item.value());
    // A colleague's line in a shared file is theirs, even where we have learnt the same. One of ours that a stash
    // brings back is still personal.
    const bool by_person = trace_.cause == Cause::person && !snapshot_.is_first_sight;
    const bool is_for_all = by_person || trace_.committed.holds(item);
    if (known && audience_.scope == index::Scope::team && known->scope != index::Scope::team && is_for_all)
      known.reset();
    // The same words under a second heading stay as the person's own text.
    if (known && std::ranges::find(block_.items, known->id, &text::BlockItem::id) != block_.items.end()) return;
    const auto earlier = std::ranges::find(gone_, known ? known->id : "no id", &text::BlockItem::id);
    const bool is_rewording = earlier != gone_.end();
    if (is_rewording) gone_.erase(earlier);

    if (known) {
      item.id = known->id;
      const bool is_ours = known->is_active() && item_of(*known).content() == item.content();
      const bool is_edit = by_person || (trace_.cause == Cause::person && is_rewording);
      if ((is_edit && !is_ours) || (trace_.cause == Cause::unclear && is_rewording && known->standing.pinned)) {
        pin(*known, item, is_rewording ? "edited" : "added");
      }
    } else if (trace_.cause == Cause::person || (trace_.cause == Cause::git && !trace_.committed.holds(item))) {
      adopt(item);
    }
  }

  void adopt(text::BlockItem& item) {
    if (text::publishable_value(item.value()).empty()) return;
    const auto closest = std::ranges::max_element(gone_, {}, [&](const auto& old) { return likeness(old, item); });
    std::optional<index::Memory> memory;
    if (closest != gone_.end() && likeness(*closest, item) >= edit_likeness)
      memory = index::find_memory(store_.db(), closest->id);
    const bool is_edit = memory.has_value();
    if (is_edit) {
      gone_.erase(closest);
    } else {
      const gate::Label label = gate::label_statement(vocabulary(), item.value());
      const std::string name = fold(trim(replace_all(item.heading, "#", "")));
      memory = index::Memory{.id = index::memory_id(store_.db(), location_.project, item.value()),
                             .project = location_.project.id,
                             .scope = audience_.scope,
                             .category = from_name<index::Category>(name).value_or(label.category),
                             .key = text::publishable_key(label.key),
                             .paths = audience_.paths};
    }
    item.id = memory->id;
    pin(*memory, item, is_edit ? "edited" : "added");
  }

  void pin(index::Memory& memory, const text::BlockItem& item, std::string_view deed) {
    memory.heading = item.heading;
    memory.verbatim = item.text;
    memory.value = text::publishable_value(item.value());
    if (!item.key().empty()) memory.key = text::publishable_key(item.key());
    index::save_wording(store_.db(), memory);
    index::add_sighting(store_.db(), memory.id,
                        {.source = index::from_block,
                         .file = snapshot_.file,
                         .line = line_of(item),
                         .quote = text::redact(to_valid_utf8(item.text)),
                         .time = now(),
                         .grade = index::Grade::given,
                         .confidence = 1});
    decisions_[memory.project].push_back({memory.id, index::Deed::write, 0, snapshot_.file.filename()});
    notes_.push_back(fmt::format("Kept as you {} it: {}", deed, memory.value));
  }

  void let_go() {
    std::vector<index::Memory> memories;
    for (const auto& item : gone_) {
      auto memory = index::find_memory(store_.db(), item.id);
      if (memory && memory->is_active()) memories.push_back(std::move(*memory));
    }
    const bool many =
        memories.size() >= 5 || (memories.size() >= 3 && memories.size() * 2 > snapshot_.block.items.size());
    const std::string name = snapshot_.file.filename();
    const bool is_unclear = many || trace_.cause == Cause::unclear;
    for (const auto& memory : memories) {
      decisions_[memory.project].push_back(
          {memory.id, is_unclear ? index::Deed::take_out : index::Deed::erase, 0, name});
      notes_.push_back(is_unclear ? fmt::format("Gone from {}, so it waits in `cm review`: {}", name, memory.value)
                                  : "Forgot, as you deleted it: " + memory.value);
    }
  }

  void decide() {
    for (auto& [project, decisions] : std::exchange(decisions_, {}))
      gate::decide(store_, project, std::move(decisions));
  }

  std::int64_t line_of(const text::BlockItem& item) const {
    const std::string bytes = read_if_exists(snapshot_.file).value_or("");
    const auto lines = split_lines(bytes);
    const auto found = std::find(lines.rbegin(), lines.rend(), split_lines(item.text).front());
    return lines.rend() - found;
  }

  index::Vocabulary& vocabulary() { return vocabulary_ ? *vocabulary_ : vocabulary_.emplace(store_.db()); }

  index::Store& store_;
  const index::Location& location_;
  const Audience& audience_;
  const Snapshot& snapshot_;
  text::Block& block_;
  GitTrace trace_;
  std::vector<text::BlockItem> gone_;
  std::optional<index::Vocabulary> vocabulary_;
  std::map<index::RowId, std::vector<index::Decision>> decisions_;  // by project
  Strings notes_;
};

// Takes in what a commit changed, although git has since put another version in the file. A line that was only added,
// and is not `found` now, belongs to its branch.
Strings absorb_commit(index::Store& store, const index::Location& location, const Audience& audience,
                      Snapshot& snapshot, const OwnCommit& commit, const text::Block& found) {
  // As at first sight, a line that the store knows is no news: we may have written it.
  Snapshot before{.file = snapshot.file, .is_first_sight = true};
  std::vector<text::BlockItem> removed;
  for (const auto& item : snapshot.block.items) {
    if (!commit.from_our_file && !commit.before.holds(item)) continue;
    before.block.items.push_back(item);
    if (!commit.after.holds(item)) removed.push_back(item);
  }
  text::Block after = commit.after;
  std::erase_if(after.items, [&](const text::BlockItem& item) {
    if (before.block.holds(item)) return false;
    const auto is_like = [&](const text::BlockItem& old) { return likeness(old, item) >= edit_likeness; };
    return commit.before.holds(item) || snapshot.block.holds(item) ||
           !(found.holds(item) || std::ranges::any_of(removed, is_like));
  });
  Strings notes = Absorber(store, location, audience, before, after, {}).absorb();
  std::erase_if(snapshot.block.items, [&](const text::BlockItem& item) { return before.block.holds(item); });
  std::ranges::move(after.items, std::back_inserter(snapshot.block.items));
  return notes;
}

}  // namespace

Strings absorb_edits(index::Store& store, const index::Location& location, const Audience& audience, Snapshot& snapshot,
                     const std::optional<text::Block>& found) {
  if (!found && snapshot.is_first_sight) return {};
  settle_intent(snapshot, found);
  text::Block block = found.value_or(text::Block());
  part_added_lines(block, snapshot.block);
  Strings notes;
  const index::Run run(store.db(), "edits in " + snapshot.file.string());
  index::Transaction transaction(store.db());
  const GitMark mark = git_mark(snapshot.file);
  const bool has_moved = !snapshot.is_first_sight && mark.last_move != snapshot.git.last_move;
  const bool has_changed = found && !block.says_same_as(snapshot.block);
  const GitTrace trace = has_moved || has_changed ? trace_change(snapshot.file, block, snapshot.git) : GitTrace();
  for (const auto& commit : has_moved ? trace.own_commits : std::vector<OwnCommit>())
    std::ranges::move(absorb_commit(store, location, audience, snapshot, commit, block), std::back_inserter(notes));
  if (block.says_same_as(snapshot.block)) {
    for (size_t index = 0; index < block.items.size(); ++index) block.items[index].id = snapshot.block.items[index].id;
  } else if (found) {
    std::ranges::move(Absorber(store, location, audience, snapshot, block, trace).absorb(), std::back_inserter(notes));
  }
  identify_team_lines(store.db(), location.project.id, block);
  snapshot.block = std::move(block);
  snapshot.git = mark;
  snapshot.is_first_sight = false;
  save_snapshot(store.db(), snapshot);
  transaction.commit();
  return notes;
}

void identify_items(index::Database& db, index::RowId project, text::Block& block) {
  std::set<std::string> taken;
  for (auto& item : block.items) {
    const auto known = index::memory_worded(db, project, item.value());
    item.id = known && taken.insert(known->id).second ? known->id : is_notice(item) ? std::string(notice_id) : "";
  }
}

}  // namespace cm::publish
