#include "stages/model/agent.h"
#include "stages/model/prompts.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

Exit prompt_main(const Arguments& arguments) {
  index::Store store(index::Access::read);
  const Strings names = arguments.has("NAME") ? arguments.list("NAME") : model::prompt_names();
  for (const auto& name : names) {
    const std::string text = model::agent_prompt(name, arguments.location(store).checkout,
                                                 arguments.count("--limit", model::sources_in_a_cycle));
    if (arguments.json()) {
      print_json(Json::object({{"name", name}, {"text", text}}));
    } else {
      print_line(arguments.has("NAME") ? trim_right(text) : name);
    }
  }
  return Exit::done;
}

const Registration prompt_command([] {
  return Command{"prompt",
                 Group::stages,
                 "Print one of the prompts that cm gives to models and agents, or list them",
                 "cm prompt dream",
                 {{"[NAME]", "Such as dream or extract"}, {"--limit", "How much work the prompt asks for", "N"}},
                 prompt_main};
});

}  // namespace
}  // namespace cm::cli
