// draft-write, and draft-outline, which is the same without a model.
#include "base/error.h"
#include "index/privacy.h"
#include "index/runs.h"
#include "stages/mine/model_draft.h"
#include "stages/mine/outline.h"
#include "tools/cli/command.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

std::optional<index::Idea> chosen_idea(index::Store& store, const index::Vocabulary& vocabulary,
                                       const index::Location& location, const Arguments& arguments) {
  if (arguments.has("IDEA")) return mine::topic_named(store, location, arguments.text("IDEA"));
  auto idea = mine::next_to_draft(store, vocabulary, location);
  if (!idea && !arguments.json()) say("No idea waits for a draft. `cm mine` looks for some.");
  return idea;
}

bool may_send(index::Store& store, const index::Location& location) {
  if (index::is_enrolled(store.db(), location.project.id)) return true;
  warn("this project is not enrolled, so nothing of it is sent to a model; `cm dream` here enrols it");
  return false;
}

Exit draft_in(index::Store& store, const index::Location& location, const Arguments& arguments, model::Model* model) {
  const index::Vocabulary vocabulary(store.db());
  const auto idea = chosen_idea(store, vocabulary, location, arguments);
  if (!idea) return Exit::done;
  const std::string slug = mine::slug_of_idea(*idea);
  const std::string outline = mine::outline_of(store, *idea);
  if (arguments.has("--print")) {
    arguments.json() ? print_json(Json::object({{"id", idea->id}, {"slug", slug}, {"text", outline}}))
                     : say("Slug: {}\n\n{}", slug, trim_right(outline));
    return Exit::done;
  }
  if (model != nullptr && may_send(store, location)) {
    mine::free_draft_file(store, location, slug);
    const mine::Committed result =
        mine::commit_text(store, vocabulary, location, slug, mine::draft_by_model(store, *model, *idea), idea);
    if (result.judgement.allows()) return print_committed(result, slug, ", by " + model->label(), arguments.json());
    warn(fmt::format("the model's draft repeats {}, and is left out", result.judgement.matches.front().text));
  }
  return print_committed(mine::commit_text(store, vocabulary, location, slug, outline, idea), slug,
                         ", an outline with its evidence, since no model wrote it", arguments.json());
}

Exit draft(const Arguments& arguments, bool may_use_model) {
  if (arguments.has("--all") && arguments.has("IDEA")) fail("an idea belongs to one project: leave out --all");
  index::Store store(arguments.has("--print") ? index::Access::read : index::Access::write);
  const index::Run logged(store.db(), may_use_model ? "draft-write" : "draft-outline");
  if (!arguments.has("--print")) index::purge_excluded(store);
  model::Model model(store, "model.backend");
  model::Model* writer = may_use_model && model.is_chosen() ? &model : nullptr;
  try {
    if (!arguments.has("--all")) return draft_in(store, arguments.location(store), arguments, writer);
    for (const auto& location : index::enrolled_locations(store.db())) {
      if (is_folder(location.checkout)) draft_in(store, location, arguments, writer);
    }
  } catch (const model::ModelFailure& failure) {
    fail("{} wrote no draft: {}. The idea stays open; `cm draft-outline` needs no model", model.label(),
         failure.what());
  }
  return Exit::done;
}

Option idea_option() {
  return {"[IDEA]", "An idea's id or slug; without it, the best open one"};
}

const Registration draft_write_command([] {
  return Command{"draft-write",    Group::stages,   "Have the model draft an idea; without a model, write its outline",
                 "cm draft-write", {idea_option()}, [](const Arguments& arguments) { return draft(arguments, true); }};
});

const Registration draft_outline_command([] {
  return Command{"draft-outline",
                 Group::stages,
                 "Draft an idea without a model: an outline with its evidence",
                 "cm draft-outline",
                 {idea_option(), {"--print", "Print the outline, and write nothing"}},
                 [](const Arguments& arguments) { return draft(arguments, false); }};
});

}  // namespace
}  // namespace cm::cli
