#include "tools/hook/hook.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"
#include "tools/hook/call.h"
#include "tools/hook/errands.h"

namespace cm::cli {
namespace {

Exit hook_main(const Arguments& arguments) {
  if (arguments.has("--profile")) {
    index::Store store(index::Access::read);
    print_json(to_json(hook::make_profile(store, arguments.location(store))));
  } else if (arguments.has("--follow-up")) {
    hook::follow_up(arguments.text("--transcript"), arguments.text("--source"),
                    hook::moment_of(arguments.text("EVENT")) != hook::Moment::compaction);
  } else {
    hook::run_hook(arguments.text("EVENT"), arguments.text("--agent"));
  }
  return Exit::done;
}

const Registration hook_command([] {
  return Command{"hook",
                 Group::stages,
                 "Answer an agent's hook; the program cm-hook does the same, faster",
                 "cm-hook UserPromptSubmit --agent claude < payload.json",
                 {{"[EVENT]", "The agent's name for the event, or post-commit; by default the payload's"},
                  {"--agent", "claude, codex or gemini; by default told from the payload", "NAME"},
                  {"--profile", "For cm-hook: print the project and its hook settings"},
                  {"--follow-up", "For cm-hook: store a checkpoint and start a dream that is due"},
                  {"--transcript", "With --follow-up: the conversation's file", "FILE"},
                  {"--source", "With --follow-up: the conversation's id", "ID"}},
                 hook_main};
});

}  // namespace
}  // namespace cm::cli
