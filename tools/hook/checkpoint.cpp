#include "tools/hook/checkpoint.h"

#include <re2/re2.h>

#include <algorithm>

#include "agents/transcript.h"
#include "base/error.h"
#include "base/git.h"
#include "base/process.h"
#include "base/resources.h"
#include "base/unicode.h"
#include "index/projects.h"
#include "text/prose.h"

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
    if (turn.kind != index::TurnKind::write || turn.went_wrong()) continue;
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

std::string listed(std::string_view heading, const Strings& items) {
  return items.empty() ? "" : fmt::format("{}:\n- {}\n", heading, join(items, "\n- "));
}

std::string labelled(std::string_view label, std::string_view text) {
  return text.empty() ? "" : fmt::format("{}: {}\n", label, text);
}

}  // namespace

std::optional<index::Checkpoint> checkpoint_of(index::Store& store, const Path& transcript) {
  const auto text = agents::peek_transcript(store, transcript);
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

std::string checkpoint_text(const index::Checkpoint& checkpoint) {
  return fmt::format("Checkpoint{} of {}{}. It tells where the work stood, and is no new request.\n",
                     checkpoint.is_named() ? " \"" + checkpoint.name + "\"" : "", format_time(checkpoint.time),
                     checkpoint.branch.empty() ? "" : " on branch " + checkpoint.branch) +
         labelled("Goal", checkpoint.goal) + labelled("Note", checkpoint.note) +
         listed("Decisions", checkpoint.decisions) + labelled("Files touched", join(checkpoint.files, ", ")) +
         listed("Unfinished", checkpoint.unfinished);
}

std::string checkpoint_offer(const index::Checkpoint& checkpoint) {
  constexpr size_t line_bytes = 160;
  return fmt::format("The last conversation here ({}) left a checkpoint.\n", format_date(checkpoint.time)) +
         labelled("Goal", shorten(checkpoint.goal.empty() ? checkpoint.note : checkpoint.goal, line_bytes)) +
         labelled("Files touched", shorten(join(checkpoint.files, ", "), line_bytes)) +
         labelled("Unfinished",
                  shorten(checkpoint.unfinished.empty() ? "" : checkpoint.unfinished.front(), line_bytes)) +
         fmt::format("If the user goes on with it, `cm-checkpoint restore {}` prints the rest.\n",
                     shell_quote(checkpoint.name));
}

Path restore_request_file(const Traces& traces, const Path& checkout) {
  return traces.passing_file("restore", checkout.native());
}

std::string branch_at(const Path& folder) {
  constexpr std::string_view lead = "ref: refs/heads/";
  const auto checkout = Checkout::containing(folder);
  if (!checkout) return {};
  if (is_folder(checkout->git_folder / "reftable")) return checkout->git_line({"branch", "--show-current"});
  const std::string head = read_if_exists(checkout->git_folder / "HEAD").value_or("");
  return head.starts_with(lead) ? std::string(trim(std::string_view(head).substr(lead.size()))) : "";
}

}  // namespace cm::hook
