#include "index/runs.h"
#include "stages/mine/drafts.h"
#include "tools/cli/command.h"
#include "tools/cli/memory_output.h"

namespace cm::cli {
namespace {

Exit draft_commit_main(const Arguments& arguments) {
  const std::string slug = arguments.text("SLUG");
  index::Store store(index::Access::write);
  const index::Run logged(store.db(), "draft-commit " + slug);
  const mine::Committed result = mine::commit_draft(store, index::Vocabulary(store.db()), arguments.location(store),
                                                    slug, arguments.text("--idea"));
  return print_committed(result, slug, "", arguments.json());
}

const Registration draft_commit_command([] {
  return Command{
      "draft-commit",
      Group::stages,
      "Check a draft's body at the gate, write _drafts/SLUG.md and close its idea",
      "cm draft-commit pool-sizing",
      {{"SLUG", "The draft's name"}, {"--idea", "The idea to close, if neither the slug nor the title shows it", "ID"}},
      draft_commit_main};
});

}  // namespace
}  // namespace cm::cli
