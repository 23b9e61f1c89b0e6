// draft-commit, and draft-outline, which commits what can be drafted without a model.
#include "base/error.h"
#include "base/unicode.h"
#include "index/record_json.h"
#include "index/runs.h"
#include "stages/mine/drafts.h"
#include "stages/mine/outline.h"
#include "stages/notes/article.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm {
namespace {

Exit report(const Committed& result, const std::string& slug, std::string_view what, bool json) {
  const bool written = result.judgement.allows();
  if (json) {
    print_json(to_json(result.judgement)
                   .set("slug", slug)
                   .set("file", text_or_null(result.file.native()))
                   .set("closed", result.closed ? Json(result.closed->id) : Json()));
  } else if (written) {
    say("Wrote {}{}.", short_path(result.file), what);
    if (result.closed) say("Closed the idea \"{}\".", result.closed->title);
  } else {
    say("{} was not written: it is a duplicate.", slug);
    for (const auto& match : result.judgement.matches) {
      if (match.relation != Verdict::duplicate) continue;
      say("  {}{}: {}{}", match.slug, match.section.empty() ? "" : " §" + match.section, match.text,
          match.why.empty() ? "" : " (" + match.why + ")");
    }
  }
  return written ? Exit::done : Exit::refused;
}

Exit commit(const Arguments& arguments) {
  const std::string slug = arguments.text("SLUG");
  Store store(Access::write);
  const Run logged(store.db(), "draft-commit " + slug);
  return report(commit_draft(store, Vocabulary(store.db()), arguments.location(store), slug), slug, "",
                arguments.json());
}

std::vector<Idea> chosen_ideas(Store& store, const Location& location, const Arguments& arguments) {
  if (!arguments.has("IDEA")) return ideas_to_draft(store, location);
  const auto idea = idea_named(store, location, arguments.text("IDEA"));
  if (!idea) fail("there is no idea \"{}\"; `cm ideas-list` shows the pool", arguments.text("IDEA"));
  return {*idea};
}

// An idea that a newer note has come to cover is passed over for the next.
Exit outline_in(Store& store, const Location& location, const Arguments& arguments) {
  const std::vector<Idea> ideas = chosen_ideas(store, location, arguments);
  if (ideas.empty() && !arguments.json()) say("No idea waits for a draft. `cm mine` looks for some.");
  const Vocabulary vocabulary(store.db());
  for (const auto& idea : ideas) {
    const std::string slug = slug_of(shorten(idea.title, 200));
    const std::string text = outline_of(store, idea);
    if (arguments.has("--print")) {
      if (arguments.json()) print_json(Json::object({{"id", idea.id}, {"slug", slug}, {"text", text}}));
      if (!arguments.json()) say("Slug: {}\n\n{}", slug, trim_right(text));
      return Exit::done;
    }
    const Committed result = commit_text(store, vocabulary, location, slug, text);
    if (report(result, slug, ", an outline with its evidence, since no model wrote it", arguments.json()) == Exit::done)
      return Exit::done;
  }
  return arguments.has("IDEA") ? Exit::refused : Exit::done;
}

Exit outline(const Arguments& arguments) {
  if (arguments.has("--all") && arguments.has("IDEA")) fail("an idea belongs to one project: leave out --all");
  Store store(arguments.has("--print") ? Access::read : Access::write);
  const Run logged(store.db(), "draft-outline");
  if (!arguments.has("--all")) return outline_in(store, arguments.location(store), arguments);
  for (const auto& location : enrolled_locations(store.db())) {
    if (is_folder(location.checkout)) outline_in(store, location, arguments);
  }
  return Exit::done;
}

const Registration commit_registration([] {
  return Command{"draft-commit",
                 Group::stages,
                 "Check a draft's body at the gate, write _drafts/SLUG.md and close its idea",
                 "cm draft-commit pool-sizing",
                 {{"SLUG", "The draft's name"}},
                 commit};
});

const Registration outline_registration([] {
  return Command{"draft-outline",
                 Group::stages,
                 "Draft an idea without a model: an outline with its evidence",
                 "cm draft-outline",
                 {{"[IDEA]", "An idea's id or slug; without it, the best open one"},
                  {"--print", "Print the outline, and write nothing"}},
                 outline};
});

}  // namespace
}  // namespace cm
