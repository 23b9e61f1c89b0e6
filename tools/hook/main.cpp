// cm-hook. It never reports a usage error: a hook that exits with 2 swallows the user's prompt.
#include <cstdio>
#include <string_view>

#include "tools/hook/hook.h"

int main(int argc, char** argv) {
  constexpr std::string_view agent_flag = "--agent=";
  std::string event;
  std::string agent;
  for (int index = 1; index < argc; ++index) {
    const std::string_view word = argv[index];
    if (word == "--help" || word == "-h") {
      std::puts(
          "Answer an agent's hook. The payload comes on standard input.\n\n"
          "Usage: cm-hook [EVENT] [--agent NAME]\n\n"
          "Example:\n  cm-hook UserPromptSubmit --agent claude < payload.json");
      return 0;
    }
    if (word == "--agent" && index + 1 < argc) {
      agent = argv[++index];
    } else if (word.starts_with(agent_flag)) {
      agent = word.substr(agent_flag.size());
    } else if (event.empty() && !word.starts_with('-')) {
      event = word;
    }
  }
  cm::hook::run_hook(event, agent);
}
