#include "index/runs.h"
#include "stages/mine/drafts.h"
#include "tools/cli/command.h"
#include "tools/cli/topic_output.h"

namespace cm {
namespace {

Exit run(const Arguments& arguments) {
  const std::string slug = arguments.text("SLUG");
  Store store(Access::write);
  const Run logged(store.db(), "draft-commit " + slug);
  const Committed result =
      commit_draft(store, Vocabulary(store.db()), arguments.location(store), slug, arguments.text("--idea"));
  return print_committed(result, slug, "", arguments.json());
}

const Registration registration([] {
  return Command{
      "draft-commit",
      Group::stages,
      "Check a draft's body at the gate, write _drafts/SLUG.md and close its idea",
      "cm draft-commit pool-sizing",
      {{"SLUG", "The draft's name"}, {"--idea", "The idea to close, if neither the slug nor the title shows it", "ID"}},
      run};
});

}  // namespace
}  // namespace cm
