#include "stages/recall/concept_search.h"

#include <fnmatch.h>

#include <algorithm>

#include "base/unicode.h"
#include "index/memories.h"
#include "text/phrases.h"

namespace cm::recall {
namespace {

class Pattern {
 public:
  Pattern(const index::Vocabulary& vocabulary, std::string_view text) : glob_(contains(text, "*") ? fold(text) : "") {
    phrases_.add(text.substr(std::min(text.find_first_not_of("=!"), text.size())), 0);
    // "ポスグレ" also finds "Postgres replication".
    for (const auto& alias : vocabulary.aliases_of(text)) phrases_.add(alias, 0);
  }

  bool matches(const std::string& text) const {
    if (!glob_.empty()) return fnmatch(glob_.c_str(), fold(text).c_str(), 0) == 0;
    return !phrases_.find_all(text::words_of(text)).empty();
  }
  bool matches(const index::Concept& subject) const {
    return matches(subject.name) || std::ranges::any_of(subject.aliases, [&](const auto& alias) {
             // The "log" of "log in" is not a word by itself.
             const auto words = text::words_of(alias);
             const bool is_phrasal =
                 words.size() == 2 && words[1].script == text::Script::spaced && text::is_stop_word(words[1].text);
             return !is_phrasal && matches(alias);
           });
  }

 private:
  std::string glob_;
  text::PhraseTable phrases_;
};

std::vector<index::Memory> living_memories(index::Database& db, std::optional<index::RowId> project) {
  auto memories = index::list_memories(db, project);
  for (auto& memory : index::global_memories(db)) {
    if (project && memory.project != *project) memories.push_back(std::move(memory));
  }
  std::erase_if(memories, [](const index::Memory& memory) {
    return memory.status() != index::Status::active && memory.status() != index::Status::pending;
  });
  return memories;
}

// An entry may name a concept that the vocabulary lacks, as after an import or an undo.
std::vector<index::Concept> all_concepts(index::Database& db, const index::Vocabulary& vocabulary,
                                         std::optional<index::RowId> project) {
  auto concepts = vocabulary.concepts();
  auto mentioned = index::mention_counts(db, project);
  for (const auto& known : concepts) mentioned.erase(known.name);
  for (const auto& [name, count] : mentioned) concepts.push_back({name, {}, true});
  return concepts;
}

Json source_json(const index::Mention& mention) {
  return Json::object({{"source", mention.source},
                       {"slug", mention.slug},
                       {"importance", mention.importance},
                       {"section", mention.sections.empty() ? Json() : Json(mention.sections.front())},
                       {"sections", mention.sections},
                       {"thesis", mention.thesis}});
}

Json memory_json(const index::Memory& memory) {
  return Json::object(
      {{"id", memory.id}, {"key", memory.key}, {"value", memory.value}, {"status", name_of(memory.status())}});
}

}  // namespace

Json to_json(const ConceptUses& uses) {
  return Json::object({{"concept", uses.subject.name},
                       {"aliases", uses.subject.aliases},
                       {"sources", Json::array_of(uses.sources, source_json)},
                       {"memories", Json::array_of(uses.memories, memory_json)}});
}

std::vector<ConceptUses> find_concepts(index::Database& db, const index::Vocabulary& vocabulary,
                                       std::string_view pattern, std::optional<index::RowId> project) {
  const Pattern wanted(vocabulary, pattern);
  std::map<std::string, std::vector<index::Memory>> memories_about;
  const std::string named = vocabulary.canonical(pattern);
  const bool is_known = vocabulary.knows(pattern);
  for (const auto& memory : living_memories(db, project)) {
    const std::string text = memory.key + ": " + memory.value;
    for (const auto& name : vocabulary.concepts_in(text)) memories_about[name].push_back(memory);
    if (!is_known && wanted.matches(text)) memories_about[named].push_back(memory);
  }
  auto concepts = all_concepts(db, vocabulary, project);
  if (!is_known && std::ranges::find(concepts, named, &index::Concept::name) == concepts.end())
    concepts.push_back({named, {}, true});

  std::vector<ConceptUses> found;
  for (auto& subject : concepts) {
    if (!wanted.matches(subject) || contains(subject.name, "*")) continue;
    ConceptUses uses{subject, index::mentions_of(db, subject.name, project), std::move(memories_about[subject.name])};
    if (!uses.sources.empty() || !uses.memories.empty()) found.push_back(std::move(uses));
  }
  std::ranges::stable_sort(found, std::greater{}, [&](const ConceptUses& uses) {
    return std::pair(uses.subject.name == named, uses.sources.size() + uses.memories.size());
  });
  return found;
}

}  // namespace cm::recall
