#include "base/error.h"
#include "stages/night/agent_work.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

reading::EntryInput read_input() {
  try {
    const std::string text = read_standard_input();
    if (trim(text).empty()) fail("standard input is empty: give the entry there, as JSON");
    return reading::read_entry_input(Json::parse(text, "standard input"));
  } catch (const Error& error) {
    fail("{}\nNothing was stored. A correct entry:\n{}", error.what(), reading::example_entry());
  }
}

std::string outcome_of(const gate::Admitted& admitted) {
  const std::string& reason = admitted.memory.standing.explanation;
  switch (admitted.fate) {
    case gate::Fate::active:
      return "kept";
    case gate::Fate::pending:
      return fmt::format("waits for review ({})", reason);
    case gate::Fate::confirmed:
      return admitted.memory.status() == index::Status::pending ? fmt::format("waits for review ({})", reason)
                                                              : "already known";
    case gate::Fate::blocked:
      return fmt::format("already known ({})", reason);
    case gate::Fate::forgotten:
      return "already known, and forgotten by the person";
    case gate::Fate::outdated:
      return fmt::format("already known to be outdated ({})", reason);
  }
  return {};
}

void show(const reading::Written& written, bool json) {
  if (json) {
    const auto refusal_json = [](const reading::Refusal& refusal) {
      return Json::object({{"index", refusal.index}, {"value", refusal.value}, {"reason", refusal.reason}});
    };
    return print_json(Json::object(
        {{"source", written.source.id},
         {"memories", Json::array_of(written.admitted, [](const gate::Admitted& one) { return to_json(one); })},
         {"refused", Json::array_of(written.refused, refusal_json)}}));
  }
  say("Stored the entry of {}.", written.source.id);
  for (const auto& admitted : written.admitted)
    say("{} {}: {}", admitted.memory.id, outcome_of(admitted), admitted.memory.value);
}

Exit dream_write_main(const Arguments& arguments) {
  reading::EntryInput input = read_input();
  index::Store store(index::Access::write);
  const reading::Written written = night::take_agents_entry(store, std::move(input));
  show(written, arguments.json());
  for (const auto& refusal : written.refused)
    warn(fmt::format("refused memories[{}]: {}", refusal.index, refusal.reason));
  return written.refused.empty() ? Exit::done : Exit::refused;
}

const Registration dream_write_command([] {
  return Command{"dream-write",
                 Group::stages,
                 "Store an entry from standard input; each memory needs a true quote and passes the gate",
                 fmt::format("cm dream-write <<'END'\n{}\nEND", reading::example_entry()),
                 {},
                 dream_write_main};
});

}  // namespace
}  // namespace cm::cli
