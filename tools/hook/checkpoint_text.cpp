#include "tools/hook/checkpoint_text.h"

#include "base/error.h"
#include "base/git.h"
#include "base/process.h"
#include "base/unicode.h"

namespace cm::hook {
namespace {

std::string listed(std::string_view heading, const Strings& items) {
  return items.empty() ? "" : fmt::format("{}:\n- {}\n", heading, join(items, "\n- "));
}

std::string labelled(std::string_view label, std::string_view text) {
  return text.empty() ? "" : fmt::format("{}: {}\n", label, text);
}

}  // namespace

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
  const std::string head = checkout ? read_if_exists(checkout->git_folder / "HEAD").value_or("") : "";
  return head.starts_with(lead) ? std::string(trim(std::string_view(head).substr(lead.size()))) : "";
}

}  // namespace cm::hook
