#include "stages/recall/concept_search.h"

#include <fnmatch.h>

#include <algorithm>

#include <cmath>
#include "base/unicode.h"
#include "index/memories.h"
#include "index/sources.h"
#include "text/phrases.h"
#include "text/subjects.h"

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
  auto memories = index::memories_with_global(db, project);
  std::erase_if(memories, std::not_fn(&index::Memory::is_live));
  return memories;
}

// Finds one subject in running text: by any name that the vocabulary has for it, and however its words are joined.
class SubjectFinder {
 public:
  SubjectFinder(const index::Vocabulary& vocabulary, std::string_view name)
      : vocabulary_(vocabulary), known_(vocabulary.knows(name) ? vocabulary.canonical(name) : "") {
    // The verb "go" is not Go, but a project's "relay" need not be the listed Relay.
    const bool may_be_plain_word =
        !known_.empty() && is_letter(name.front()) && !known_.ends_with('S') && !text::is_everyday_word(fold(name));
    if (known_.empty() || may_be_plain_word) key_ = text::subject_key(name);
  }

  bool is_in(std::string_view text) const {
    const auto words = text::words_of(text);
    for (size_t first = 0; first < words.size() && !key_.empty(); ++first) {
      if (starts_at(std::span(words).subspan(first))) return true;
    }
    return !known_.empty() && std::ranges::any_of(vocabulary_.concepts_among(words),
                                                  [&](const auto& place) { return place.name == known_; });
  }

 private:
  bool starts_at(std::span<const text::Word> words) const {
    const auto is_key = [&](const std::string& word) {
      return word.front() == key_.front() && text::stem(word) == key_;
    };
    if (std::ranges::any_of(text::parts_of(words.front()), is_key)) return true;
    std::string joined;
    for (const auto& word : words) {
      // "the me" is no theme.
      if (!joined.empty() && !word.attached && joined.size() < 4 && text::is_stop_word(joined)) break;
      joined += word.text;
      if (is_key(joined)) return true;
      if (!key_.starts_with(joined)) break;
    }
    return false;
  }

  const index::Vocabulary& vocabulary_;
  std::string known_;
  std::string key_;
};

index::Mention mention_at(const index::Entry& entry, std::span<const index::Turn> turns) {
  index::Mention mention{entry.source, entry.slug, entry.thesis, entry.importance.score};
  for (const auto& section : entry.sections) {
    const auto is_inside = [&](const index::Turn& turn) {
      return turn.line >= section.first_line && turn.line <= section.last_line;
    };
    if (std::ranges::any_of(turns, is_inside)) mention.sections.push_back(section.id);
  }
  return mention;
}

// Adds the sources in which the person named it, though it is not among their concepts. Then puts first those that
// are about it, return to it and matter.
void add_namings(index::Database& db, const SubjectFinder& finder, std::optional<index::RowId> project,
                 std::vector<index::Mention>& mentions) {
  std::map<std::string, double> closeness;
  std::erase_if(mentions, [&](const index::Mention& mention) { return !closeness.emplace(mention.source, 2).second; });
  auto sources = index::list_sources(db, project);
  std::ranges::reverse(sources);
  for (const auto& source : sources) {
    auto turns = index::typed_turns_of(db, source.id);
    std::erase_if(turns, [&](const index::Turn& turn) { return !finder.is_in(turn.text); });
    const auto entry = turns.empty() ? std::nullopt : index::find_entry(db, source.id);
    if (!entry) continue;
    if (!closeness.contains(source.id)) mentions.push_back(mention_at(*entry, turns));
    closeness[source.id] += std::log2(1 + static_cast<double>(turns.size())) + (finder.is_in(entry->thesis) ? 2 : 0);
  }
  std::ranges::stable_sort(mentions, std::greater(), [&](const index::Mention& mention) {
    return closeness.at(mention.source) + mention.importance / 2.0;
  });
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
  const bool is_glob = contains(pattern, "*");
  const std::string named = vocabulary.canonical(pattern);
  const SubjectFinder finder(vocabulary, pattern);
  ConceptUses own{.subject = {named, {}, true}};
  std::map<std::string, std::vector<index::Memory>> memories_about;
  for (const auto& memory : living_memories(db, project)) {
    const std::string text = memory.key + ": " + memory.value;
    for (const auto& name : vocabulary.concepts_in(text)) memories_about[name].push_back(memory);
    if (!is_glob && finder.is_in(text)) own.memories.push_back(memory);
  }

  const std::string key = text::subject_key(pattern);
  std::vector<ConceptUses> found;
  for (auto& subject : vocabulary.concepts_with_subjects(project)) {
    const bool is_own = !is_glob && (subject.name == named || text::subject_key(subject.name) == key);
    if (!is_own && !wanted.matches(subject)) continue;
    ConceptUses uses{subject, index::mentions_of(db, subject.name, project), std::move(memories_about[subject.name])};
    if (is_own) {
      // It goes by the spelling that entries use.
      if (own.sources.empty() && (subject.name == named || !uses.sources.empty())) own.subject = subject;
      std::ranges::move(uses.sources, std::back_inserter(own.sources));
    } else if (!uses.sources.empty() || !uses.memories.empty()) {
      found.push_back(std::move(uses));
    }
  }
  std::ranges::stable_sort(found, std::greater{},
                           [](const ConceptUses& uses) { return uses.sources.size() + uses.memories.size(); });
  if (!is_glob) add_namings(db, finder, project, own.sources);
  if (!own.sources.empty() || !own.memories.empty()) found.insert(found.begin(), std::move(own));
  return found;
}

}  // namespace cm::recall
