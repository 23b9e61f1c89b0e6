#include "base/error.h"
#include "stages/recall/concept_search.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

constexpr size_t most_shown = 10;

void show(const recall::ConceptUses& uses) {
  const Strings& aliases = uses.subject.aliases;
  say("{}{}", uses.subject.name, aliases.empty() ? "" : " (" + join(aliases, ", ") + ")");
  for (const auto& memory : uses.memories)
    say("  memory {}  {:7}  {}", memory.id, name_of(memory.status), memory.value);
  for (const auto& mention : std::span(uses.sources).first(std::min(most_shown, uses.sources.size()))) {
    say("  {:2}/10  {}  {}{}", mention.importance, mention.source, mention.slug,
        mention.sections.empty() ? "" : "  section " + join(mention.sections, ", "));
  }
  if (uses.sources.size() > most_shown) say("  and {} more; --json lists all", uses.sources.size() - most_shown);
}

Exit concepts_find_main(const Arguments& arguments) {
  const std::string pattern(trim(arguments.text("PATTERN")));
  if (pattern.empty()) fail("the pattern is empty; `cm concepts` lists every concept in use");
  index::Store store(index::Access::read);
  const index::Vocabulary vocabulary(store.db());
  const auto found = recall::find_concepts(store.db(), vocabulary, pattern, arguments.selected_project(store));
  for (const auto& uses : found) {
    if (!arguments.json()) {
      show(uses);
      continue;
    }
    print_json(to_json(uses));
  }
  if (found.empty() && !arguments.json()) {
    say("No source or memory covers \"{}\".{}", pattern,
        arguments.has("--all") ? "" : " --all looks in every project.");
  }
  return Exit::done;
}

const Registration concepts_find_command([] {
  return Command{"concepts-find",
                 Group::look_up,
                 "Find the sources and memories that cover a concept, by any of its names",
                 "cm concepts-find postgres\ncm concepts-find 'auth*' --all",
                 {{"PATTERN...", "Whole words in any language; * matches anything"}},
                 concepts_find_main};
});

}  // namespace
}  // namespace cm::cli
