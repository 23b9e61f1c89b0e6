#include "stages/review/replay.h"

#include <algorithm>

#include "agents/agent.h"
#include "index/projects.h"
#include "index/sources.h"
#include "index/watch.h"
#include "text/shell.h"

namespace cm::review {
namespace {

// This bounds the time that `cm status` takes.
constexpr std::ptrdiff_t most_conversations_replayed = 300;

// The agent stopped by itself if the person speaks next, or nobody does.
bool ends_turn(std::span<const index::Turn> acts, size_t at, const std::string& conversation) {
  return acts[at].kind == index::TurnKind::reply && acts[at].source == conversation &&
         (at + 1 == acts.size() || acts[at + 1].kind == index::TurnKind::prompt);
}

bool was_asked_for(const index::Check& check, std::string_view prompt) {
  return check.kind == index::CheckKind::deny_command &&
         contains(" " + replace_all(one_line(prompt), "`", " ") + " ", " run " + check.command + " ");
}

}  // namespace

Replay::Replay(index::Database& db, index::RowId project) : db_(db), roots_(index::roots_of(db, project)) {
  for (auto& source : index::list_source_outlines(db, project)) {
    if (source.hidden || agents::find_agent(source.kind) == nullptr) continue;
    if (source.parent.empty()) conversations_.push_back(source);
    sources_.emplace(source.id, source);
  }
  conversations_.erase(conversations_.begin(),
                       conversations_.end() - std::min(std::ssize(conversations_), most_conversations_replayed));
  for (const auto& conversation : conversations_) place_of_.emplace(conversation.id, place_of_.size());
  for (const auto& [id, source] : sources_) {
    if (const auto parent = place_of_.find(source.parent); parent != place_of_.end())
      place_of_.emplace(id, parent->second);
  }
}

const index::Source* Replay::conversation_of(const std::string& source) const {
  const auto place = place_of_.find(source);
  return place == place_of_.end() ? nullptr : &conversations_[place->second];
}

const std::vector<index::Turn>& Replay::acts_in(const index::Source& conversation) {
  const auto [known, is_new] = acts_.try_emplace(conversation.id);
  std::vector<index::Turn>& acts = known->second;
  if (!is_new) return acts;
  acts = index::acts_of(db_, conversation.id);
  for (const auto& [id, place] : place_of_) {
    if (id == conversation.id || conversations_[place].id != conversation.id) continue;
    for (auto& act : index::acts_of(db_, id)) {
      if (act.origin == index::Origin::observed) acts.push_back(std::move(act));
    }
  }
  std::ranges::stable_sort(acts, {}, &index::Turn::time);
  for (auto& act : acts) {
    if (act.kind == index::TurnKind::write) act.text = path_in_project(act.text).value_or("");
  }
  return acts;
}

// A worktree may lie inside the main checkout, and sorts after it.
std::optional<std::string> Replay::path_in_project(const Path& file) const {
  const auto root = std::find_if(roots_.rbegin(), roots_.rend(), [&](const auto& one) { return is_within(file, one); });
  if (root == roots_.rend()) return std::nullopt;
  return file.lexically_relative(*root).native();
}

void Replay::replay(const index::Source& conversation, std::span<const index::Check> checks,
                    std::vector<Firing>& firings) {
  const std::vector<index::Turn>& acts = acts_in(conversation);
  index::Watch watch(checks);
  std::string_view prompt;
  for (size_t at = 0; at < acts.size(); ++at) {
    const index::Turn& act = acts[at];
    const index::Watch before = watch;
    index::Watch::Fired fired;
    if (act.is_typed()) prompt = act.text;
    if (act.kind == index::TurnKind::command) {
      const std::string here = text::without_commands_elsewhere(
          act.text, conversation.cwd, [&](const Path& path) { return path_in_project(path).has_value(); });
      const text::CommandLine line(here);
      fired = watch.command(line, line);
    }
    if (act.kind == index::TurnKind::write && !act.text.empty())
      fired = watch.edits(std::array{index::Watch::Edit{act.text, act.detail}});
    if (ends_turn(acts, at, conversation.id)) fired = watch.stop();
    if (fired.empty()) {
      // The end of a long command is not stored, and may be what was required.
      if (act.kind == index::TurnKind::command && contains(act.text, "…")) watch.forgive();
      if (act.kind == index::TurnKind::write && act.went_wrong()) watch = before;
      continue;
    }
    const index::Check& check = *fired.front();
    const bool was_stopped = check.added != 0 && check.added <= act.time && act.went_wrong();
    if (was_stopped && check.kind == index::CheckKind::before_commit) watch = before;
    const std::string shown = act.kind == index::TurnKind::command ? act.text
                              : act.kind == index::TurnKind::write ? "edited " + act.text
                                                                   : "ended its turn without `" + check.command + "`";
    // The store does not tell whether the text was in the file before.
    const double confidence = act.kind == index::TurnKind::write && !check.text.empty() ? 0.5 : 1;
    firings.push_back({index::evidence_from(sources_.at(act.source), act, shown, index::Origin::observed,
                                            index::Grade::guess, confidence),
                       !was_stopped && check.kind != index::CheckKind::remind && !was_asked_for(check, prompt)});
  }
}

std::vector<Firing> Replay::firings_of(std::span<const index::Check> checks) {
  if (checks.empty()) return {};
  std::vector<index::Check> numbered(checks.begin(), checks.end());
  for (size_t at = 0; at < numbered.size(); ++at) numbered[at].id = std::to_string(at);
  std::vector<Firing> firings;
  for (const auto& conversation : conversations_) replay(conversation, numbered, firings);
  std::ranges::stable_sort(firings, {}, [](const Firing& firing) { return firing.act.time; });
  return firings;
}

std::set<std::string> Replay::files_written_in(const index::Source& conversation) {
  std::set<std::string> files;
  for (const auto& act : acts_in(conversation)) {
    if (act.kind == index::TurnKind::write && !act.text.empty()) files.insert(act.text);
  }
  return files;
}

}  // namespace cm::review
