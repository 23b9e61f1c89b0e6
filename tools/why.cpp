#include <algorithm>

#include "stages/review/queue.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

Exit why_main(const Arguments& arguments) {
  index::Store store(index::Access::read);
  const std::string name = arguments.text("WHAT");
  const review::Receipt receipt = review::receipt_for(store, arguments.selected_project(store), name);
  if (arguments.json()) {
    print_json(to_json(store.db(), receipt));
    return Exit::done;
  }
  const index::Memory& memory = receipt.item.memory;
  print_memory(memory);
  say("{}{}; {} scope, confidence {:.2f}, importance {}{}",
      receipt.item.question == review::Question::blocked ? "blocked" : name_of(memory.status),
      memory.reason.empty() ? "" : fmt::format(" ({})", memory.reason), name_of(memory.scope), memory.confidence,
      memory.importance, memory.pinned ? ", pinned" : "");
  say("\nFrom:");
  std::ranges::for_each(receipt.item.evidence, print_evidence);
  if (!receipt.history.empty()) say("\nHistory:");
  for (const auto& event : receipt.history) {
    say("  {}  {} by run {} ({}){}", format_date(event.run.time), event.what, event.run.id, event.run.command,
        event.memory.reason.empty() ? "" : ": " + event.memory.reason);
  }
  if (!receipt.others.empty()) say("\nThese match too:");
  std::ranges::for_each(receipt.others, print_memory);
  return Exit::done;
}

const Registration why_command([] {
  return Command{"why",
                 Group::everyday,
                 "Show the words that a memory came from, and its history",
                 "cm why pnpm",
                 {{"WHAT...", "A memory's id, or some of its words"}},
                 why_main};
});

}  // namespace
}  // namespace cm::cli
