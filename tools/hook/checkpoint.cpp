#include "tools/hook/checkpoint.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/error.h"
#include "base/resources.h"
#include "base/unicode.h"
#include "stages/read/read.h"
#include "text/prose.h"
#include "tools/hook/checkpoint_text.h"

namespace cm::hook {
namespace {

constexpr size_t long_bytes = 400;
constexpr size_t short_bytes = 200;
constexpr size_t most_decisions = 6;
constexpr size_t most_files = 12;
constexpr size_t least_request_bytes = 20;  // "yes" and "go on" ask for nothing of their own

using Turns = std::vector<index::Turn>;

std::string brief(std::string_view text, size_t max_bytes) {
  return shorten(one_line(text), max_bytes);
}

bool is_request(const index::Turn& turn) {
  return turn.kind == index::TurnKind::prompt && turn.text.size() >= least_request_bytes;
}

// The last `most` different ones, in order.
Strings last_of(const Strings& all, size_t most) {
  Strings kept;
  for (auto item = all.rbegin(); item != all.rend() && kept.size() < most; ++item) {
    if (!contains(kept, *item)) kept.insert(kept.begin(), *item);
  }
  return kept;
}

Strings decisions_in(const Turns& turns, const std::string& goal) {
  static const RE2 cue("(?i)" + join(list_resource("data/search/decision_cues.txt"), "|"));
  Strings decisions;
  for (const auto& turn : turns) {
    if (turn.kind == index::TurnKind::answer) {
      decisions.push_back(brief(turn.detail, short_bytes / 2) + " " + brief(turn.text, short_bytes / 2));
    } else if (turn.is_typed()) {
      for (const auto& sentence : text::typed_sentences(turn.text)) {
        const std::string text = one_line(sentence.text);
        if (text.ends_with('?') || contains(goal, text)) continue;
        if (turn.kind == index::TurnKind::refusal || RE2::PartialMatch(text, cue))
          decisions.push_back(brief(text, short_bytes));
      }
    }
  }
  return last_of(decisions, most_decisions);
}

Strings files_in(const Turns& turns, const Path& checkout) {
  Strings files;
  for (const auto& turn : turns) {
    if (turn.kind != index::TurnKind::write || turn.outcome == index::Outcome::failed ||
        turn.outcome == index::Outcome::refused)
      continue;
    const Path file = turn.text;
    files.push_back(
        brief(is_within(file, checkout) ? file.lexically_relative(checkout).native() : turn.text, short_bytes / 2));
  }
  return last_of(files, most_files);
}

Strings unfinished_in(const Turns& turns, const index::Turn& goal) {
  const auto last = [&](const auto& wanted) { return std::find_if(turns.rbegin(), turns.rend(), wanted); };
  Strings unfinished;
  const auto request = last(is_request);
  if (request != turns.rend() && &*request != &goal)
    unfinished.push_back("Last request: " + brief(request->text, long_bytes));
  const auto command = last([](const index::Turn& turn) { return turn.kind == index::TurnKind::command; });
  if (command < request && command->outcome == index::Outcome::failed) {
    unfinished.push_back(
        fmt::format("`{}` failed. {}", brief(command->text, short_bytes), brief(command->detail, short_bytes)));
  }
  const auto reply = last([](const index::Turn& turn) { return turn.kind == index::TurnKind::reply; });
  if (reply < request) unfinished.push_back("Last reply: " + brief(reply->text, long_bytes));
  return unfinished;
}

}  // namespace

std::optional<index::Checkpoint> checkpoint_of(index::Store& store, const Path& transcript) {
  const auto text = read::peek_transcript(store, transcript);
  if (!text) return std::nullopt;
  const auto& [source, turns] = *text;
  auto goal = std::find_if(turns.begin(), turns.end(), is_request);
  if (goal == turns.end())
    goal = std::find_if(turns.begin(), turns.end(), [](const index::Turn& turn) { return turn.is_typed(); });
  if (goal == turns.end()) return std::nullopt;
  const index::Location location = index::ProjectFinder(store).locate(source.cwd);
  return index::Checkpoint{.project = location.project.id,
                           .name = source.id,
                           .source = source.id,
                           .branch = branch_at(location.checkout),
                           .time = now(),
                           .goal = brief(goal->text, long_bytes),
                           .decisions = decisions_in(turns, brief(goal->text, long_bytes)),
                           .files = files_in(turns, location.checkout),
                           .unfinished = unfinished_in(turns, *goal)};
}

}  // namespace cm::hook
