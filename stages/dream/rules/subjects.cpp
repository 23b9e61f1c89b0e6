#include "stages/dream/rules/subjects.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <unordered_map>

#include <utility>
#include "base/job_queue.h"
#include "base/lists.h"
#include "index/entries.h"
#include "index/importance.h"
#include "index/sources.h"
#include "stages/dream/rules/namings.h"
#include "text/subjects.h"

namespace cm::rules {
namespace {

constexpr size_t most_subjects = 8;
constexpr size_t most_section_subjects = 5;
constexpr size_t leading_subjects = 2;
constexpr size_t main_subjects = 5;
// A subject tags a quarter of a project's sources at most, but always may tag this many.
constexpr size_t never_blanket = 5;
// Words that come back letter for letter in this many sources are a habit or a template, and no subject.
constexpr int sources_of_stock_phrase = 4;
constexpr double weight_of_given = 1000;  // beyond any that counting gives

// What a whole project shows of one phrase.
struct Subject {
  std::map<std::string, int> spellings;
  std::string known_name;
  Strings parts;
  int uses = 0;
  int as_noun = 0;
  int as_one_word = 0;
  int as_known = 0;
  int sources = 0;
  size_t first_source = 0;
  bool is_given = false;

  // A project's "window" is not Windows for being called so once.
  bool is_known() const { return is_given || 2 * as_known >= uses; }
  const std::string& name() const {
    if (is_known()) return known_name;
    return std::ranges::max_element(spellings, {}, [](const auto& spelling) { return spelling.second; })->first;
  }
  bool is_pair() const { return as_one_word == 0; }
};

struct SubjectUse {
  std::vector<std::int64_t> lines;
  double given = 0;  // higher for those that the entry's author put first
};

struct Tag {
  std::string key;
  double weight = 0;
};

using Namings = std::vector<std::pair<Naming, std::int64_t>>;  // with their lines

struct WeighedSource {
  index::Entry entry;
  bool is_conversation = false;
  bool has_turns = false;
  Namings namings;
  std::map<std::string, SubjectUse> uses;
  std::vector<Tag> tags;  // the weightiest first
};

class ProjectSubjects {
 public:
  ProjectSubjects(index::Database& db, const index::Vocabulary& vocabulary) : db_(db), vocabulary_(vocabulary) {}

  // Oldest first.
  void add(const index::Source& source, index::Entry stored) {
    const bool is_conversation = source.is_conversation();
    std::vector<index::Turn> turns = index::typed_turns_of(db_, source.id);
    if (turns.empty() && !is_conversation) turns = index::turns_of(db_, source.id);
    const bool has_turns = !turns.empty() || index::has_turns(db_, source.id);
    sources_.push_back({std::move(stored), is_conversation, has_turns});
    const index::Entry& entry = sources_.back().entry;
    // Its title sums up what was typed. Where nothing was, the thesis must do.
    if (has_turns && is_conversation) turns.push_back({.text = turns.empty() ? entry.thesis : source.title});
    finding_.add([typed = std::move(turns), vocabulary = &vocabulary_] {
      Namings namings;
      for (const auto& turn : typed) {
        for (auto& naming : namings_in(*vocabulary, turn.text)) namings.emplace_back(std::move(naming), turn.line);
      }
      return namings;
    });
  }

  void save() {
    for (auto& source : sources_) {
      source.namings = finding_.take();
      std::set<size_t> settings;
      for (const auto& [naming, line] : source.namings) {
        if (naming.setting != 0 && settings.insert(naming.setting).second) ++sources_of_setting_[naming.setting];
      }
    }
    for (size_t place = 0; place < sources_.size(); ++place) count_namings(place);
    for (auto& source : sources_) choose_tags(source);
    thin_out_blankets(true);
    thin_out_blankets(false);
    std::vector<Strings> flagships;
    for (size_t place = 0; place < sources_.size(); ++place) {
      const WeighedSource& source = sources_[place];
      index::Entry entry = tagged_entry(source);
      if (source.has_turns && index::is_rated_by_rubric(entry)) {
        index::ImportanceFactors factors = index::factors_of(entry.importance);
        factors.novel = !factors.chore && is_novel(place);
        factors.redundant = !factors.novel && is_covered(entry.concepts, flagships);
        entry.importance = index::rate_importance(factors);
      }
      if (entry.is_flagship()) flagships.push_back(entry.concepts);
      const bool is_same = entry.concepts == source.entry.concepts &&
                           entry.importance.score == source.entry.importance.score &&
                           std::ranges::equal(entry.sections, source.entry.sections, {}, &index::Section::concepts,
                                              &index::Section::concepts);
      if (!is_same) index::save_entry(db_, entry);
    }
  }

 private:
  void count_namings(size_t place) {
    WeighedSource& source = sources_[place];
    for (auto& [naming, line] : std::exchange(source.namings, {})) {
      if (sources_of_setting_[naming.setting] < sources_of_stock_phrase)
        count(place, std::move(naming)).lines.push_back(line);
    }
    // Once its turns have aged out, an entry is all that is known.
    double weight = 2 * weight_of_given;
    for (const auto& given : source.has_turns ? source.entry.given_concepts : source.entry.concepts) {
      const std::string name = source.has_turns ? vocabulary_.canonical(given) : given;
      const std::string key = text::subject_key(name);
      count(place, {.key = key, .written = name, .is_known = true}).given = weight--;
      subjects_.at(key).is_given = true;
    }
  }

  SubjectUse& count(size_t place, Naming naming) {
    Subject& subject = subjects_[naming.key];
    const auto [use, is_first] = sources_[place].uses.try_emplace(std::move(naming.key));
    if (is_first && subject.sources++ == 0) subject.first_source = place;
    ++subject.uses;
    subject.as_noun += naming.as_noun ? 1 : 0;
    subject.as_one_word += naming.parts.empty() ? 1 : 0;
    subject.as_known += naming.is_known ? 1 : 0;
    if (subject.parts.empty()) subject.parts = std::move(naming.parts);
    if (naming.is_known && subject.known_name.empty()) subject.known_name = naming.written;
    ++subject.spellings[std::move(naming.written)];
    return use->second;
  }

  // A word must be used as a noun, and two words must keep each other's company.
  bool is_subject(const Subject& subject) const {
    if (subject.is_known()) return true;
    if (subject.as_noun < std::clamp(subject.uses / 4, 2, 5)) return false;
    if (!subject.is_pair()) return subject.uses > 2 || (subject.sources > 1 && subject.as_noun == subject.uses);
    return subject.sources > 1 && subject.as_noun > 2 &&
           std::ranges::any_of(subject.parts, [&](const std::string& part) {
             // A part is missing if it only ever stood in a stock phrase.
             const auto alone = subjects_.find(part);
             return alone == subjects_.end() || 3 * subject.uses >= alone->second.uses;
           });
  }

  // Highest for what this source dwells on and a few others name too: what the project never returns to leads nowhere.
  double weight_of(const Subject& subject, const SubjectUse& use) const {
    const double rarity = std::log(1 + static_cast<double>(sources_.size()) / subject.sources);
    const double recurrence = std::log(1 + std::min(subject.sources, 8));
    // The listed concepts that are no names, such as "retry", belong to any project.
    const bool is_general = subject.is_known() && is_lower(subject.name().front());
    return std::log2(1 + static_cast<double>(use.lines.size())) * std::sqrt(rarity) * recurrence *
           (is_general ? 0.7 : 1);
  }

  void choose_tags(WeighedSource& source) const {
    std::set<std::string> in_pairs;
    for (const auto& [key, use] : source.uses) {
      const Subject& subject = subjects_.at(key);
      if (!is_subject(subject)) continue;
      source.tags.push_back({key, use.given > 0 ? use.given : weight_of(subject, use)});
      for (const auto& part : subject.parts) {
        const auto alone = source.uses.find(part);
        if (alone != source.uses.end() && alone->second.given == 0 && !subjects_.at(part).is_known() &&
            2 * use.lines.size() > alone->second.lines.size())
          in_pairs.insert(part);
      }
    }
    std::erase_if(source.tags, [&](const Tag& tag) { return in_pairs.contains(tag.key); });
    std::ranges::stable_sort(source.tags, std::greater(), &Tag::weight);
    while (source.tags.size() > most_subjects && source.tags.back().weight < weight_of_given) source.tags.pop_back();
  }

  // A tag on most sources tells none apart, so it stays with those that dwell on it most, and then the newest.
  void thin_out_blankets(bool of_conversations) {
    std::unordered_map<std::string, std::vector<std::tuple<bool, size_t, size_t>>> bearers;
    size_t total = 0;
    for (size_t place = 0; place < sources_.size(); ++place) {
      const WeighedSource& source = sources_[place];
      if (source.is_conversation != of_conversations) continue;
      ++total;
      for (const auto& tag : source.tags) {
        const SubjectUse& use = source.uses.at(tag.key);
        bearers[tag.key].emplace_back(use.given > 0, use.lines.size(), place);
      }
    }
    const size_t most = std::max(never_blanket, total / 4);
    for (auto& bearer : bearers) {
      std::ranges::sort(bearer.second, std::greater());
      for (size_t rank = most; rank < bearer.second.size(); ++rank) {
        std::erase_if(sources_[std::get<2>(bearer.second[rank])].tags,
                      [&](const Tag& tag) { return tag.key == bearer.first; });
      }
    }
  }

  index::Entry tagged_entry(const WeighedSource& source) const {
    index::Entry entry = source.entry;
    if (!source.has_turns) return entry;
    entry.concepts.clear();
    for (const auto& tag : source.tags) entry.concepts.push_back(subjects_.at(tag.key).name());
    for (auto& section : entry.sections) {
      // An agent's own sections have no lines, and keep what it gave them.
      if (section.first_line == 0) continue;
      section.concepts.clear();
      for (const auto& tag : source.tags) {
        const bool is_named = std::ranges::any_of(source.uses.at(tag.key).lines, [&](std::int64_t line) {
          return line >= section.first_line && line <= section.last_line;
        });
        if (is_named && section.concepts.size() < most_section_subjects)
          section.concepts.push_back(subjects_.at(tag.key).name());
      }
    }
    return entry;
  }

  // It brings up a subject that the vocabulary knows, or that the project keeps coming back to.
  bool is_novel(size_t place) const {
    const std::span tags(sources_[place].tags);
    return std::ranges::any_of(first_few(tags, leading_subjects), [&](const Tag& tag) {
      const Subject& subject = subjects_.at(tag.key);
      return subject.first_source == place && (subject.is_known() || subject.sources > 3);
    });
  }

  static bool is_covered(const Strings& concepts, const std::vector<Strings>& flagships) {
    return concepts.size() >= main_subjects && std::ranges::any_of(flagships, [&](const Strings& covered) {
             return std::ranges::all_of(std::span(concepts).first(main_subjects),
                                        [&](const std::string& name) { return contains(covered, name); });
           });
  }

  index::Database& db_;
  const index::Vocabulary& vocabulary_;
  std::vector<WeighedSource> sources_;
  std::unordered_map<size_t, int> sources_of_setting_;
  std::unordered_map<std::string, Subject> subjects_;
  JobQueue<Namings> finding_;  // a job for each source
};

}  // namespace

void weigh_subjects(index::Database& db) {
  const index::Vocabulary vocabulary(db);
  for (const index::RowId project : index::unweighed_projects(db)) {
    vocabulary.concepts_in("");  // loaded here, since only this thread may use the store
    index::Transaction transaction(db);
    ProjectSubjects subjects(db, vocabulary);
    for (const auto& source : index::list_source_outlines(db, project)) {
      if (source.kind == index::note_kind) continue;
      if (auto entry = index::find_entry(db, source.id)) subjects.add(source, std::move(*entry));
    }
    subjects.save();
    index::mark_weighed(db, project);
    transaction.commit();
  }
}

}  // namespace cm::rules
