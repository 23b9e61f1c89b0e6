#include "stages/review/repeats.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/unicode.h"
#include "index/memories.h"
#include "index/sources.h"
#include "index/tfidf.h"
#include "stages/gate/compare.h"
#include "text/cues.h"
#include "text/prose.h"

namespace cm::review {
namespace {

using Repeats = std::vector<std::vector<index::Evidence>>;

// These bound the time that `cm status` takes.
constexpr std::int64_t most_turns_searched = 3000;
constexpr size_t most_bytes_searched = 1200;
constexpr size_t most_sentences_weighed = 60;

// How much of a clause must be in the rule, by weight.
constexpr double least_of_clause = 0.6;
// How much of one of the rule's demands must be in the clause. "Open a PR" has three quarters of "Open PRs as drafts".
constexpr double least_of_demand = 0.8;
constexpr double least_of_demand_in_an_order = 0.6;
constexpr double least_of_long_demand = 0.5;
constexpr size_t long_demand = 6;
// A shorter line, such as "Run tests", is typed as a task too.
constexpr size_t least_letters_copied = 12;

bool gives_an_order(const LoadedRule& rule) {
  if (rule.memory) return true;
  const std::string plain = replace_all(rule.text, "**", "");
  return rule.line.statement.kind <= text::StatementKind::bullet && !text::has_cue("reference_line", plain) &&
         (text::has_cue("instruction", plain) ||
          (text::has_cue("imperative", plain) && !text::has_cue("states_a_fact", plain)));
}

std::string letters_of_sentence(std::string_view sentence) {
  return letters_of(replace_all(sentence, "。", ""));
}

// The things that one clause of a rule names, each as its terms: a path has several, of which any stands for it.
using Demand = std::vector<Strings>;

// Its occasion demands nothing: to ask for a pull request is not to repeat "When opening a PR, use the template".
struct ReadRule {
  std::string text;
  Strings terms;
  std::vector<Demand> demands;
};

bool is_met(const Demand& demand, const Strings& terms, double least_share) {
  const auto named = std::ranges::count_if(
      demand, [&](const Strings& thing) { return std::ranges::find_first_of(thing, terms) != thing.end(); });
  return static_cast<double>(named) / static_cast<double>(demand.size()) >=
         (demand.size() < long_demand ? least_share : least_of_long_demand);
}

// All that a person typed, by sentence.
class TypedSentences {
 public:
  struct Echo {
    const index::Turn* turn = nullptr;
    std::string_view sentence;
    double likeness = 0;
  };

  TypedSentences(index::Database& db, gate::LazyReader& reader, index::RowId project)
      : vocabulary_(reader.vocabulary),
        reader_(reader.get()),
        turns_(index::latest_typed_turns(db, project, most_turns_searched)) {
    for (auto& turn : turns_) {
      turn.text = shorten(turn.text, most_bytes_searched);
      for (const auto line : split_lines(turn.text)) {
        for (const auto sentence : text::sentences_of(line)) {
          index_.add(terms_in(sentence));
          by_letters_.emplace(letters_of_sentence(sentence), sentences_.size());
          if (const size_t lead = sentence.find_first_of(":,"); lead != std::string_view::npos)
            by_letters_.emplace(letters_of_sentence(sentence.substr(lead)), sentences_.size());
          sentences_.push_back({&turn, sentence});
        }
      }
    }
  }

  ReadRule read(const std::string& rule) const {
    ReadRule result{rule, terms_in(rule)};
    const auto occasion = text::find_cue("occasion", rule);
    const Strings incidental = occasion ? terms_in(occasion->whole) : Strings();
    std::string rest = occasion ? replace_all(rule, occasion->whole, ",") : rule;
    for (const char* gap : {"; ", ": ", " - ", "—", " and ", " && ", "，", "、"}) rest = replace_all(rest, gap, ",");
    for (const auto clause : split(rest, ',')) {
      Demand demand = demand_in(clause, incidental);
      if (demand.size() > 1 || (demand.size() == 1 && text::has_cue("instruction", trim(clause))))
        result.demands.push_back(std::move(demand));
    }
    return result;
  }

  // The share of the clause that is in the rule, or 0 if it does not say the rule again. An order that the gate has
  // tied to the rule needs fewer of its words.
  double likeness(std::string_view clause, const ReadRule& rule, bool is_tied_order = false) const {
    const Strings terms = terms_in(clause);
    const double of_clause = share_in(terms, rule.terms);
    const double least_share = is_tied_order ? least_of_demand_in_an_order : least_of_demand;
    if (of_clause < least_of_clause || (terms.size() < 2 && !is_tied_order)) return 0;
    if (std::ranges::none_of(rule.demands, [&](const Demand& demand) { return is_met(demand, terms, least_share); }))
      return 0;
    if (text::has_cue("forbidding", rule.text) && !text::has_cue("negating", clause)) return 0;
    return gate::compare_statements(reader_, clause, rule.text).relation == index::Verdict::conflict ? 0 : of_clause;
  }

  std::vector<Echo> echoes_of(const ReadRule& rule) const {
    std::vector<Echo> echoes;
    for (const auto& hit : index_.closest(rule.terms, most_sentences_weighed)) {
      Echo echo = sentences_[hit.document];
      for (const auto part : text::joined_parts_of(echo.sentence)) {
        echo.likeness = std::max(echo.likeness, likeness(part, rule));
        if (!contains(part, ",")) continue;
        for (const auto clause : split(part, ','))
          echo.likeness = std::max(echo.likeness, likeness(trim(clause), rule));
      }
      if (echo.likeness > 0 && !text::has_cue("states_a_fact", echo.sentence) && is_own_saying(echo))
        echoes.push_back(echo);
    }
    return echoes;
  }

  // The sentences that are the line word for word, perhaps after "I told you:". Its form then does not matter.
  std::vector<Echo> copies_of(const std::string& line) const {
    const std::string letters = letters_of_sentence(line);
    if (letters.size() < least_letters_copied) return {};
    std::vector<Echo> copies;
    for (auto [one, end] = by_letters_.equal_range(letters); one != end; ++one) {
      const Echo& copy = sentences_[one->second];
      if (is_own_saying(copy)) copies.push_back({copy.turn, copy.sentence, 1});
    }
    return copies;
  }

 private:
  // Sorted, and each once.
  Strings terms_in(std::string_view words) const {
    std::set<std::string> terms;
    for (auto& term : vocabulary_.terms(text::words_of(words), text::Noise::keep)) {
      if (!term.is_compound) terms.insert(std::move(term.text));
    }
    return {terms.begin(), terms.end()};
  }

  Demand demand_in(std::string_view clause, const Strings& incidental) const {
    std::set<Strings> things;
    const auto demanded_in = [&](std::string_view words) {
      Strings terms;
      std::ranges::set_difference(terms_in(words), incidental, std::back_inserter(terms));
      return terms;
    };
    std::string prose;
    for (const auto word : split(clause, ' ')) {
      if (text::has_cue("path_word", word)) {
        things.insert(demanded_in(word));
      } else {
        prose.append(word).append(" ");
      }
    }
    for (const auto& term : demanded_in(prose)) things.insert(Strings{term});
    things.erase(Strings());
    return {things.begin(), things.end()};
  }

  // Words that the person seldom uses count most.
  double share_in(const Strings& terms, const Strings& others) const {
    double all = 0;
    double shared = 0;
    for (const auto& term : terms) {
      all += index_.weight(term);
      shared += contains(others, term) ? index_.weight(term) : 0;
    }
    return all > 0 ? shared / all : 0;
  }

  static bool is_own_saying(const Echo& echo) {
    if (text::has_cue("question", echo.sentence)) return false;
    return std::ranges::any_of(text::typed_sentences(echo.turn->text), [&](const text::Sentence& own) {
      return !own.pasted && own.text.begin() < echo.sentence.end() && echo.sentence.begin() < own.text.end();
    });
  }

  const index::Vocabulary& vocabulary_;
  const gate::ClaimReader& reader_;
  std::vector<index::Turn> turns_;
  index::TfIdf index_;
  std::vector<Echo> sentences_;  // numbered as in `index_`
  std::multimap<std::string, size_t> by_letters_;
};

class RepeatFinder {
 public:
  RepeatFinder(index::Database& db, gate::LazyReader& reader, index::RowId project, std::span<const LoadedRule> rules)
      : db_(db), reader_(reader), project_(project), rules_(rules), repeats_(rules.size()) {}

  void add_sightings() {
    std::multimap<std::string, index::Memory> repeating;  // by the line that they repeat
    for (const auto& memory : index::list_memories(db_, project_)) {
      if (memory.standing.reason == index::Reason::repeats_line)
        repeating.emplace(memory.standing.instruction.text, memory);
    }
    for (size_t at = 0; at < rules_.size(); ++at) {
      if (const auto& memory = rules_[at].memory) add_sightings_of(*memory, at);
      for (auto [one, end] = repeating.equal_range(rules_[at].text); one != end; ++one)
        add_sightings_of(one->second, at);
    }
  }

  // A sentence counts for the rule that it is most like.
  void add_echoes() {
    std::map<std::pair<index::RowId, std::string_view>, std::pair<size_t, TypedSentences::Echo>> closest;
    for (size_t at = 0; at < rules_.size(); ++at) {
      const LoadedRule& rule = rules_[at];
      if (rule.line.statement.kind > text::StatementKind::bullet) continue;
      std::vector<TypedSentences::Echo> echoes = typed().copies_of(rule.text);
      if (gives_an_order(rule))
        std::ranges::copy(typed().echoes_of(typed().read(rule.text)), std::back_inserter(echoes));
      for (const auto& echo : echoes) {
        auto& best = closest[{echo.turn->id, echo.sentence}];
        if (echo.likeness > best.second.likeness) best = {at, echo};
      }
    }
    for (const auto& [place, best] : closest) {
      const auto& [at, echo] = best;
      if (const auto source = index::find_source(db_, echo.turn->source)) {
        const bool is_plain = text::has_cue("correcting", echo.turn->text);
        repeats_[at].push_back(index::evidence_from(*source, *echo.turn, echo.sentence, index::Origin::person,
                                                    index::Grade::guess, is_plain ? echo.likeness : echo.likeness / 2));
      }
    }
  }

  Repeats finish() {
    for (auto& found : repeats_) {
      std::ranges::stable_sort(found, {},
                               [](const auto& seen) { return std::tuple(seen.time, seen.turn, -seen.confidence); });
      // A message that is interrupted and sent again is said once.
      std::set<index::RowId> turns;
      std::set<std::tuple<std::string, std::string, Time>> words;
      std::erase_if(found, [&](const index::Evidence& seen) {
        return !turns.insert(seen.turn).second || !words.emplace(seen.source, seen.quote, seen.time / one_day).second;
      });
    }
    return std::move(repeats_);
  }

 private:
  const TypedSentences& typed() { return typed_ ? *typed_ : typed_.emplace(db_, reader_, project_); }

  // The gate errs towards calling a guess a duplicate of a line, which costs it nothing.
  double weigh_guess(const std::string& guess, const LoadedRule& rule) {
    if (!gives_an_order(rule)) return 0;
    const bool is_order = text::has_cue("instruction", guess);
    return typed().likeness(guess, typed().read(rule.text), is_order) / (is_order ? 1 : 2);
  }

  void add_sightings_of(const index::Memory& memory, size_t at) {
    const LoadedRule& rule = rules_[at];
    for (auto& seen : index::evidence_of(db_, memory.id)) {
      if (seen.turn == 0 || seen.origin != index::Origin::person || seen.grade == index::Grade::retraction) continue;
      seen.confidence = seen.grade == index::Grade::guess ? weigh_guess(memory.value, rule) : 1;
      if (seen.confidence > 0) repeats_[at].push_back(std::move(seen));
    }
  }

  index::Database& db_;
  gate::LazyReader& reader_;
  index::RowId project_;
  std::span<const LoadedRule> rules_;
  Repeats repeats_;
  std::optional<TypedSentences> typed_;
};

}  // namespace

Repeats repeats_of(index::Database& db, gate::LazyReader& reader, index::RowId project,
                   std::span<const LoadedRule> rules) {
  const auto still = db.hold_still();
  RepeatFinder finder(db, reader, project, rules);
  finder.add_sightings();
  finder.add_echoes();
  return finder.finish();
}

}  // namespace cm::review
