#include "stages/mine/drafts.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

Exit draft_append_main(const Arguments& arguments) {
  const std::string chunk = read_standard_input();
  const std::string slug = arguments.text("SLUG");
  index::Store store(index::Access::append);
  const index::Location location = arguments.location(store);
  std::optional<size_t> number;
  if (arguments.has("--chunk")) number = static_cast<size_t>(arguments.count("--chunk", 0));

  index::Transaction transaction(store.db());
  if (arguments.has("--restart")) mine::discard_draft(store, location, slug);
  const mine::Appended result = mine::append_to_draft(store, location, slug, chunk, number);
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

const Registration draft_append_command([] {
  return Command{"draft-append",
                 Group::stages,
                 "Add a chunk from standard input to a draft; one that is sent again is kept once",
                 "cm draft-append pool-sizing < opening.md",
                 {{"SLUG", "The draft's name"},
                  {"--chunk", "The chunk's number, from 1: it replaces the one that had it", "N"},
                  {"--restart", "First drop the chunks that were sent so far"}},
                 draft_append_main};
});

}  // namespace
}  // namespace cm::cli
