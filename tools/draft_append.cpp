#include "stages/mine/drafts.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm {
namespace {

Exit run(const Arguments& arguments) {
  const std::string chunk = read_standard_input();
  const std::string slug = arguments.text("SLUG");
  Store store(Access::append);
  const Location location = arguments.location(store);
  std::optional<size_t> number;
  if (arguments.has("--chunk")) number = static_cast<size_t>(arguments.count("--chunk", 0));

  Transaction transaction(store.db());
  if (arguments.has("--restart")) discard_draft(store, location, slug);
  const Appended result = append_to_draft(store, location, slug, chunk, number);
  transaction.commit();
  if (arguments.json()) {
    print_json(Json::object(
        {{"slug", slug}, {"retry", result.was_retry}, {"chunks", result.chunks}, {"bytes", result.bytes}}));
  } else {
    say("{}: {}, {} bytes{}", slug, count_of(static_cast<std::int64_t>(result.chunks), "chunk"), result.bytes,
        result.was_retry ? " (that chunk had been sent before)" : "");
  }
  return Exit::done;
}

const Registration registration([] {
  return Command{"draft-append",
                 Group::stages,
                 "Add a chunk from standard input to a draft; one that is sent again is kept once",
                 "cm draft-append pool-sizing < opening.md",
                 {{"SLUG", "The draft's name"},
                  {"--chunk", "The chunk's number, from 1: it replaces the one that had it", "N"},
                  {"--restart", "First drop the chunks that were sent so far"}},
                 run};
});

}  // namespace
}  // namespace cm
