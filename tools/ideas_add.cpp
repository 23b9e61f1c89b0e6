#include "base/error.h"
#include "index/ideas.h"
#include "stages/gate/topics.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

Exit add_topic(const Arguments& arguments, index::Store& store, const index::Location& location) {
  const std::string title = arguments.text("TEXT");
  const index::Vocabulary vocabulary(store.db());
  const gate::Judgement judgement =
      gate::TopicGate(store, vocabulary, location).admit(title, arguments.text("--angle"));
  const std::string id = index::idea_id(location.project, title);
  if (arguments.json()) {
    print_json(to_json(judgement).set("id", judgement.allows() ? Json(id) : Json()));
  } else if (judgement.allows()) {
    say("In the pool as {}: {}", id, title);
  } else {
    say("Blocked as a duplicate of:");
    print_duplicates(judgement);
  }
  return judgement.allows() ? Exit::done : Exit::refused;
}

Exit ideas_add_main(const Arguments& arguments) {
  const bool is_topic = arguments.one_of("--kind", {"memory", "topic"}) == "topic";
  if (!is_topic && arguments.has("--angle")) fail("only a topic has an angle; add --kind topic");
  review::Remembrance request = remembrance_from(arguments);
  index::Store store(index::Access::write);
  const index::Location location = arguments.location(store);
  const index::Run run(store.db(), "ideas-add");
  if (is_topic) return add_topic(arguments, store, location);
  publish::absorb_all_edits(store, location);
  request.hold_reason = "added as an idea";
  return print_admitted(review::remember(store, location, request), arguments.json());
}

const Registration ideas_add_command([] {
  return Command{
      "ideas-add",
      Group::stages,
      "Put an idea into the pool, if the gate lets it",
      "cm ideas-add \"Retry failed webhooks three times\"\ncm ideas-add --kind topic \"Sizing a connection pool\"",
      with_remembrance_options({{"TEXT...", "A statement, or a topic's title"},
                                {"--kind", "memory (the default) or topic", "KIND"},
                                {"--angle", "What the topic would say", "TEXT"}}),
      ideas_add_main};
});

}  // namespace
}  // namespace cm::cli
