// The vocabulary, and the entries that mention a concept.
#include <algorithm>

#include "base/error.h"
#include "base/lists.h"
#include "base/process.h"
#include "index/entries.h"
#include "index/runs.h"
#include "index/vocabulary.h"
#include "stages/recall/concept_search.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"
#include "tools/models/aliases.h"

namespace cm::cli {
namespace {

void show(const index::Concept& subject, std::int64_t sources, bool json) {
  if (json) {
    return print_json(Json::object(
        {{"concept", subject.name}, {"aliases", subject.aliases}, {"learnt", subject.learnt}, {"sources", sources}}));
  }
  say("{:5}  {}{}", sources, subject.name, subject.aliases.empty() ? "" : " (" + join(subject.aliases, ", ") + ")");
}

void list(const Arguments& arguments) {
  index::Store store(index::Access::read);
  const auto project = arguments.selected_project(store);
  auto counts = index::mention_counts(store.db(), project);
  auto concepts = index::Vocabulary(store.db()).concepts_with_subjects(project);
  if (arguments.has("--used"))
    std::erase_if(concepts, [&](const index::Concept& subject) { return !counts.contains(subject.name); });
  std::ranges::stable_sort(concepts, std::greater{},
                           [&](const index::Concept& subject) { return counts[subject.name]; });
  for (const auto& subject : concepts) show(subject, counts[subject.name], arguments.json());
}

void suggest(const Arguments& arguments) {
  index::Store store(index::Access::read);
  const auto proposals = models::propose_aliases(store, arguments.selected_project(store));
  for (const auto& [alias, name, closeness] : proposals) {
    arguments.json() ? print_json(Json::object({{"alias", alias}, {"concept", name}, {"closeness", closeness}}))
                     : say("cm concepts merge {} {}", shell_quote(alias), shell_quote(name));
  }
  if (proposals.empty() && !arguments.json()) say("No two concepts seem to be one.");
}

// Takes the two names in either order, as long as only one is known.
std::string add_alias(index::Vocabulary& vocabulary, std::string name, std::string alias) {
  if (text::words_of(name).empty() || text::words_of(alias).empty()) fail("a concept's name needs a letter or a digit");
  if (!vocabulary.knows(name) && vocabulary.knows(alias)) std::swap(name, alias);
  if (vocabulary.learn_alias(alias, name)) return name;
  fail("\"{0}\" already names the concept {1}; `cm concepts merge \"{0}\" \"{2}\"` makes the two one", alias,
       vocabulary.canonical(alias), name);
}

void change(const Arguments& arguments, const Strings& words) {
  index::Store store(index::Access::write);
  index::Vocabulary vocabulary(store.db());
  const index::Run run(store.db(), "concepts " + join(words, " "), index::Run::Entries::logged);
  index::Transaction transaction(store.db());
  std::string name = words[0] == "merge" ? words[2] : words[1];
  if (words[0] == "merge") vocabulary.merge(words[1], words[2]);
  for (size_t index = 2; words[0] == "alias" && index < words.size(); ++index)
    name = add_alias(vocabulary, name, words[index]);
  transaction.commit();
  name = vocabulary.canonical(name);
  for (const auto& subject : vocabulary.concepts()) {
    if (subject.name == name) show(subject, index::mention_counts(store.db(), std::nullopt)[name], arguments.json());
  }
}

Exit concepts_main(const Arguments& arguments) {
  const Strings words = arguments.list("WORDS");
  if (words.empty() || words == Strings{"list"}) {
    list(arguments);
  } else if (words == Strings{"suggest"}) {
    suggest(arguments);
  } else if ((words[0] == "alias" && words.size() >= 3) || (words[0] == "merge" && words.size() == 3)) {
    change(arguments, words);
  } else {
    fail(
        "expected list, suggest, alias CONCEPT ALIAS... or merge FROM INTO; put quotes around a name of several words");
  }
  return Exit::done;
}

const Registration concepts_command([] {
  return Command{"concepts",
                 Group::look_up,
                 "List concepts with how many sources cover each, give one an alias, or merge two",
                 "cm concepts --used\ncm concepts alias PostgreSQL pg\ncm concepts merge \"job runner\" \"job queue\"",
                 {{"[WORDS...]", "list, suggest, alias CONCEPT ALIAS... or merge FROM INTO"},
                  {"--used", "List only the concepts that a source covers"}},
                 concepts_main};
});

constexpr size_t most_shown = 10;

void show(const recall::ConceptUses& uses) {
  const Strings& aliases = uses.subject.aliases;
  say("{}{}", uses.subject.name, aliases.empty() ? "" : " (" + join(aliases, ", ") + ")");
  for (const auto& memory : uses.memories)
    say("  memory {}  {:7}  {}", memory.id, name_of(memory.status()), memory.value);
  for (const auto& mention : first_few(uses.sources, most_shown)) {
    say("  {:2}/10  {}{}\n         {}", mention.importance, mention.source,
        mention.sections.empty() ? "" : "  section " + join(mention.sections, ", "), mention.thesis);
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
