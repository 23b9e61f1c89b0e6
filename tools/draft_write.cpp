// draft-write, and draft-outline, which is the same without a model.
#include "base/error.h"
#include "index/runs.h"
#include "stages/mine/model_draft.h"
#include "stages/mine/outline.h"
#include "stages/read/privacy.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"
#include "tools/cli/topic_output.h"

namespace cm {
namespace {

std::optional<Idea> chosen_idea(Store& store, const Vocabulary& vocabulary, const Location& location,
                                const Arguments& arguments) {
  if (arguments.has("IDEA")) return topic_named(store, location, arguments.text("IDEA"));
  auto idea = next_to_draft(store, vocabulary, location);
  if (!idea && !arguments.json()) say("No idea waits for a draft. `cm mine` looks for some.");
  return idea;
}

bool may_send(Store& store, const Location& location) {
  if (is_enrolled(store.db(), location.project.id)) return true;
  warn("this project is not enrolled, so nothing of it is sent to a model; `cm dream` here enrols it");
  return false;
}

Exit draft_in(Store& store, const Location& location, const Arguments& arguments, Model* model) {
  const Vocabulary vocabulary(store.db());
  const auto idea = chosen_idea(store, vocabulary, location, arguments);
  if (!idea) return Exit::done;
  const std::string slug = slug_of_idea(*idea);
  const std::string outline = outline_of(store, *idea);
  if (arguments.has("--print")) {
    arguments.json() ? print_json(Json::object({{"id", idea->id}, {"slug", slug}, {"text", outline}}))
                     : say("Slug: {}\n\n{}", slug, trim_right(outline));
    return Exit::done;
  }
  if (model != nullptr && may_send(store, location)) {
    free_draft_file(store, location, slug);
    const Committed result = commit_text(store, vocabulary, location, slug, draft_by_model(store, *model, *idea), idea);
    if (result.judgement.allows()) return print_committed(result, slug, ", by " + model->label(), arguments.json());
    warn(fmt::format("the model's draft repeats {}, and is left out", result.judgement.matches.front().text));
  }
  return print_committed(commit_text(store, vocabulary, location, slug, outline, idea), slug,
                         ", an outline with its evidence, since no model wrote it", arguments.json());
}

Exit draft(const Arguments& arguments, bool may_use_model) {
  if (arguments.has("--all") && arguments.has("IDEA")) fail("an idea belongs to one project: leave out --all");
  Store store(arguments.has("--print") ? Access::read : Access::write);
  const Run logged(store.db(), may_use_model ? "draft-write" : "draft-outline");
  if (!arguments.has("--print")) purge_excluded(store);
  Model model(store, "model.backend");
  Model* writer = may_use_model && model.is_chosen() ? &model : nullptr;
  try {
    if (!arguments.has("--all")) return draft_in(store, arguments.location(store), arguments, writer);
    for (const auto& location : enrolled_locations(store.db())) {
      if (is_folder(location.checkout)) draft_in(store, location, arguments, writer);
    }
  } catch (const ModelFailure& failure) {
    fail("{} wrote no draft: {}. The idea stays open; `cm draft-outline` needs no model", model.label(),
         failure.what());
  }
  return Exit::done;
}

Option idea_option() {
  return {"[IDEA]", "An idea's id or slug; without it, the best open one"};
}

const Registration write_registration([] {
  return Command{"draft-write",    Group::stages,   "Have the model draft an idea; without a model, write its outline",
                 "cm draft-write", {idea_option()}, [](const Arguments& arguments) { return draft(arguments, true); }};
});

const Registration outline_registration([] {
  return Command{"draft-outline",
                 Group::stages,
                 "Draft an idea without a model: an outline with its evidence",
                 "cm draft-outline",
                 {idea_option(), {"--print", "Print the outline, and write nothing"}},
                 [](const Arguments& arguments) { return draft(arguments, false); }};
});

}  // namespace
}  // namespace cm
