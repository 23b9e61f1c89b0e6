// The commands that make and fill a draft.
#include "stages/mine/drafts.h"
#include "base/error.h"
#include "index/purge.h"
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
  model::Model model(store);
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
