#include "index/vocabulary.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

#include "base/error.h"
#include "base/strings.h"
#include "base/unicode.h"
#include "index/entries.h"
#include "text/phrases.h"
#include "text/search_terms.h"

namespace cm::index {
namespace {

constexpr std::string_view concept_sign = "§";

std::string unmarked(std::string_view phrase) {
  return std::string(phrase.starts_with('=') || phrase.starts_with('!') ? phrase.substr(1) : phrase);
}

std::string tidied(std::string_view name) {
  const std::string line = one_line(to_valid_utf8(name));
  constexpr std::string_view wrapping = "`*\"' ";
  const size_t first = line.find_first_not_of(wrapping);
  return first == std::string::npos ? "" : line.substr(first, line.find_last_not_of(wrapping) - first + 1);
}

struct Group {
  std::string name;
  Strings spellings;  // with their marks, the name first; none once merged away
  bool learnt = false;
};

// What terms() replaces: concepts, and synonyms that are not concepts.
class Meanings {
 public:
  explicit Meanings(const std::vector<Group>& concepts) {
    // A learnt name with no alias is left to its words, so that verdicts do not drift as the index grows.
    for (const auto& group : concepts) {
      if (!group.learnt || group.spellings.size() > 1) add(group.name, group.spellings);
    }
    for (auto& group : text::word_groups("data/vocabulary/synonyms.txt")) {
      group.members.insert(group.members.begin(), group.name);
      add(unmarked(group.name), group.members);
    }
  }

  std::vector<text::Term> terms(std::span<const text::Word> words, text::Noise noise) const {
    const auto phrases = phrases_.find_all(words);
    std::vector<text::Word> rest(words.begin(), words.end());
    std::vector<const text::PhraseTable::Found*> phrase_at(words.size());
    std::vector<text::Term> terms;
    for (const auto& phrase : phrases) {
      add_terms(terms, phrase, noise);
      for (size_t index = phrase.first; index < phrase.end; ++index) {
        phrase_at[index] = &phrase;
        if (rest[index].script != text::Script::spaced) rest[index].script = text::Script::hiragana;
      }
    }
    for (auto& term : text::terms_of_words(rest, noise)) {
      if (phrase_at[term.first] != nullptr && phrase_at[term.first] == phrase_at[term.last]) continue;
      term.text = term_for_stem(term.text);
      terms.push_back(std::move(term));
    }
    std::ranges::stable_sort(terms, {}, &text::Term::first);
    return terms;
  }

 private:
  void add(const std::string& name, const Strings& spellings) {
    for (const auto& spelling : spellings) phrases_.add(spelling, names_.size());
    names_.push_back(fold(name));
  }

  std::string term_for_stem(const std::string& stemmed) const {
    const auto value = phrases_.value_of_stem(stemmed);
    return value ? Vocabulary::term_of(names_[*value]) : stemmed;
  }

  // The words of a longer name count too: 単体テスト is "unit testing", and so it is about testing.
  void add_terms(std::vector<text::Term>& terms, const text::PhraseTable::Found& phrase, text::Noise noise) const {
    const std::string& name = names_[phrase.value];
    if (noise == text::Noise::drop && text::is_noise_word(name)) return;
    const bool has_parts = contains(name, " ");
    terms.push_back({Vocabulary::term_of(name), phrase.first, phrase.end - 1, has_parts});
    if (!has_parts) return;
    for (const auto& part : text::terms_of_words(text::words_of(name), noise)) {
      if (!part.is_compound) terms.push_back({term_for_stem(part.text), phrase.first, phrase.end - 1});
    }
  }

  text::PhraseTable phrases_;
  Strings names_;
};

}  // namespace

struct Vocabulary::Tables {
  std::vector<Group> groups;
  std::map<std::string, size_t, std::less<>> by_name;
  std::optional<text::PhraseTable> built_phrases;
  std::optional<Meanings> built_meanings;
  std::atomic<bool> has_seen_a_text = false;
  std::mutex building;  // threads may share a vocabulary that is loaded and no longer learns

  const text::PhraseTable& phrases() {
    const std::lock_guard lock(building);
    if (built_phrases) return *built_phrases;
    built_phrases.emplace();
    for (size_t index = 0; index < groups.size(); ++index) {
      for (const auto& spelling : groups[index].spellings) built_phrases->add(spelling, index);
    }
    return *built_phrases;
  }

  const Meanings& meanings() {
    const std::lock_guard lock(building);
    return built_meanings ? *built_meanings : built_meanings.emplace(groups);
  }

  // A process that looks at one short text, as a search does, needs only the spellings that start like one of its
  // words.
  text::PhraseTable phrases_near(std::span<const text::Word> words) const {
    text::WordStarts starts;
    for (const auto& word : words) starts.add(word.text);
    text::PhraseTable near;
    for (size_t index = 0; index < groups.size(); ++index) {
      for (const auto& spelling : groups[index].spellings) {
        const size_t first = spelling.find_first_not_of("=!.@#");
        if (first == std::string::npos || !is_ascii(spelling[first])) continue;
        if (starts.may_start(std::string_view(spelling).substr(first))) near.add(spelling, index);
      }
    }
    return near;
  }

  size_t group_named(const std::string& spelling, bool learnt) {
    const auto [place, added] = by_name.try_emplace(unmarked(spelling), groups.size());
    if (added) {
      groups.push_back({place->first, {}, learnt});
      add_spelling(place->second, spelling);
    }
    return place->second;
  }

  void add_spelling(size_t group, const std::string& spelling) {
    groups[group].spellings.push_back(spelling);
    if (built_phrases) built_phrases->add(spelling, group);
  }

  // Applies one row of the `aliases` table.
  void link(const std::string& alias, const std::string& name) {
    const size_t into = group_named(name, true);
    if (alias == name) return;
    built_meanings.reset();
    const auto other = by_name.find(alias);
    if (other == by_name.end()) return add_spelling(into, alias);
    if (other->second == into) return;
    built_phrases.reset();
    for (const auto& spelling : std::exchange(groups[other->second].spellings, {})) add_spelling(into, spelling);
    other->second = into;
  }

  void store_link(Database& db, const std::string& alias, const std::string& name) {
    db.execute("DELETE FROM aliases WHERE id = ?", alias);
    db.execute("INSERT INTO aliases VALUES (?, ?)", alias, name);
    link(alias, name);
  }
};

Vocabulary::Vocabulary(Database& db) : db_(db) {}
Vocabulary::~Vocabulary() = default;

Vocabulary::Tables& Vocabulary::tables() const {
  if (tables_) return *tables_;
  auto loaded = std::make_unique<Tables>();
  for (const auto* list : {"data/vocabulary/concepts.txt", "data/vocabulary/tools.txt"}) {
    for (const auto& group : text::word_groups(list)) {
      const size_t index = loaded->group_named(group.name, false);
      for (const auto& member : group.members) loaded->add_spelling(index, member);
    }
  }
  for (Rows row = db_.query("SELECT id, concept FROM aliases ORDER BY rowid"); row.next();) {
    const std::string alias = row.text();
    loaded->link(alias, row.text());
  }
  tables_ = std::move(loaded);
  return *tables_;
}

std::string Vocabulary::canonical(std::string_view name) const {
  const auto index = tables().phrases().value_of(name);
  return index ? tables().groups[*index].name : tidied(name);
}

bool Vocabulary::knows(std::string_view name) const {
  return tables().phrases().value_of(name).has_value();
}

std::string Vocabulary::learn(std::string_view name) {
  std::string known = canonical(name);
  if (!knows(name) && !text::terms_of(known, text::Noise::keep).empty()) tables().store_link(db_, known, known);
  return known;
}

bool Vocabulary::learn_alias(std::string_view alias, std::string_view name) {
  if (text::words_of(alias).empty() || text::words_of(name).empty()) return false;
  if (knows(alias)) return canonical(alias) == canonical(name);
  const std::string target = learn(name);
  if (!knows(alias)) tables().store_link(db_, tidied(alias), target);
  return true;
}

void Vocabulary::merge(std::string_view from, std::string_view into) {
  for (const auto name : {from, into}) {
    if (!knows(name) && db_.integer("SELECT 1 FROM mentions WHERE concept = ?", name) == 0)
      fail("no concept is called \"{}\"; `cm concepts` lists them", name);
  }
  Transaction transaction(db_);
  const std::string old_name = learn(from);
  const std::string new_name = learn(into);
  if (old_name == new_name) return transaction.commit();
  const auto rename = [&](Strings& concepts) {
    if (contains(concepts, new_name)) std::erase(concepts, old_name);
    std::ranges::replace(concepts, old_name, new_name);
  };
  tables().store_link(db_, old_name, new_name);
  for (const auto& source : db_.query("SELECT DISTINCT source FROM mentions WHERE concept = ?", old_name).texts()) {
    Entry entry = find_entry(db_, source).value();
    rename(entry.concepts);
    rename(entry.given_concepts);
    for (auto& section : entry.sections) rename(section.concepts);
    save_entry(db_, entry);
  }
  transaction.commit();
}

Strings Vocabulary::concepts_in(std::string_view text) const {
  std::vector<size_t> order;
  std::map<size_t, int> counts;
  const auto words = text::words_of(text);
  const bool needs_few = !tables().has_seen_a_text.exchange(true) && is_all_ascii(text);
  for (const auto& found :
       needs_few ? tables().phrases_near(words).find_all(words) : tables().phrases().find_all(words)) {
    if (++counts[found.value] == 1) order.push_back(found.value);
  }
  std::ranges::stable_sort(order, std::greater{}, [&](size_t index) { return counts[index]; });
  Strings names;
  for (const size_t index : order) names.push_back(tables().groups[index].name);
  return names;
}

std::vector<Vocabulary::Place> Vocabulary::concepts_among(std::span<const text::Word> words) const {
  std::vector<Place> places;
  for (const auto& found : tables().phrases().find_all(words))
    places.push_back({tables().groups[found.value].name, found.first, found.end});
  return places;
}

Strings Vocabulary::aliases_of(std::string_view name) const {
  Strings spellings;
  const auto named = tables().by_name.find(name);
  if (const auto index = named != tables().by_name.end() ? named->second : tables().phrases().value_of(name)) {
    for (const auto& spelling : tables().groups[*index].spellings) spellings.push_back(unmarked(spelling));
  }
  return spellings;
}

std::vector<Concept> Vocabulary::concepts() const {
  std::multimap<std::string, Concept> sorted;
  for (const auto& group : tables().groups) {
    if (group.spellings.empty()) continue;
    Concept item{group.name, {}, group.learnt};
    for (const auto& spelling : std::span(group.spellings).subspan(1)) item.aliases.push_back(unmarked(spelling));
    sorted.emplace(fold(group.name), std::move(item));
  }
  std::vector<Concept> all;
  all.reserve(sorted.size());
  for (auto& [key, item] : sorted) all.push_back(std::move(item));
  return all;
}

std::vector<Concept> Vocabulary::concepts_with_subjects(std::optional<RowId> project) const {
  std::vector<Concept> all = concepts();
  auto mentioned = mention_counts(db_, project);
  for (const auto& known : all) mentioned.erase(known.name);
  for (const auto& [name, count] : mentioned) all.push_back({name, {}, true});
  return all;
}

Strings Vocabulary::terms(std::string_view text, text::Noise noise) const {
  Strings texts;
  for (auto& term : terms(text::words_of(text), noise)) texts.push_back(std::move(term.text));
  return texts;
}

std::vector<text::Term> Vocabulary::terms(std::span<const text::Word> words, text::Noise noise) const {
  return tables().meanings().terms(words, noise);
}

std::string Vocabulary::term_of(std::string_view canonical_name) {
  return std::string(concept_sign) + fold(canonical_name);
}

std::string alias_signature(Database& db) {
  return join(db.query("SELECT id || ' ' || concept FROM aliases WHERE id != concept ORDER BY id").texts(), "\n");
}

}  // namespace cm::index
