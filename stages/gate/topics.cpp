#include "stages/gate/topics.h"

#include <algorithm>

#include "base/error.h"
#include "base/lists.h"
#include "base/unicode.h"
#include "index/entries.h"
#include "index/ideas.h"
#include "stages/gate/coverage.h"
#include "stages/gate/topic_meaning.h"
#include "text/article.h"
#include "text/redact.h"

namespace cm::gate {
namespace {

// A topic is a duplicate from this cosine with a flagship entry or an idea in the pool,
constexpr double flagship_threshold = 0.25;
constexpr double pool_threshold = 0.35;
// or if one section of a note holds this share of its weight,
constexpr double section_threshold = 0.28;
// and a draft from this cosine of one of its passages with a section.
constexpr double passage_threshold = 0.45;

constexpr size_t most_merely_close = 3;
constexpr size_t concepts_of_flagship = 6;

std::vector<index::Work> works_in_scope(index::Store& store, const Settings& settings,
                                        const index::Location& location) {
  std::vector<index::NoteFile> notes = index::find_notes(store);
  if (settings.text("notes.scope") == "project") {
    std::erase_if(notes, [&](const index::NoteFile& note) { return note.folder.project != location.project.id; });
  }
  return index::load_works(notes);
}

index::Verdict verdict_if(bool is_duplicate) {
  return is_duplicate ? index::Verdict::duplicate : index::Verdict::fresh;
}

// A translation's section is named as in the leading version, which is the one that the slug pulls.
Match section_match(const Covering& covering, double threshold) {
  const text::Passage* leading = covering.work->in_lead(*covering.version, *covering.passage);
  const index::NoteFile& note = leading != nullptr ? covering.work->versions.front().note : covering.version->note;
  const text::Passage& passage = leading != nullptr ? *leading : *covering.passage;
  Strings shared = covering.figures;
  for (const auto& word : covering.words) {
    const auto is_in = [&](const std::string& listed) { return contains(listed, word); };
    if (shared.size() < covering.figures.size() + 6 && std::ranges::none_of(shared, is_in)) shared.push_back(word);
  }
  return {.kind = MatchKind::section,
          .relation = verdict_if(covering.score >= threshold),
          .similarity = covering.score,
          .text = passage.depth == 0 ? note.title : note.title + " › " + passage.title,
          .file = note.file,
          .line = passage.first_line,
          .slug = note.slug,
          .section = passage.id,
          .id = note.id(),
          .why = shared.empty() ? "" : "both have " + join(shared, ", ")};
}

Judgement judgement_of(std::vector<Match> matches) {
  std::ranges::stable_sort(matches, std::greater(),
                           [](const Match& match) { return std::pair(match.relation, match.similarity); });
  const auto duplicates = static_cast<size_t>(std::ranges::count(matches, index::Verdict::duplicate, &Match::relation));
  keep_first(matches, std::max(duplicates, most_merely_close));
  return {verdict_if(duplicates > 0), std::move(matches)};
}

}  // namespace

struct TopicGate::State {
  // A flagship or an idea: short enough for cosine.
  struct Summary {
    Match match;
    Strings terms;
    double threshold = 0;
    std::string title;
  };

  State(index::Store& open_store, const index::Vocabulary& known, const index::Location& where)
      : store(open_store),
        vocabulary(known),
        location(where),
        works(works_in_scope(store, store.settings.for_project(location.checkout), location)),
        coverage(vocabulary, works),
        meaning(works.empty() ? nullptr : embeddings::Meaning::open(store, location.project.id), works) {
    for (const auto& work : works) {
      for (const auto& version : work.versions) add_if_flagship(version.note);
    }
    for (const auto& idea : index::list_ideas(store.db(), location.project.id)) add_idea(idea);
  }

  void add_if_flagship(const index::NoteFile& note) {
    auto entry = index::find_entry(store.db(), note.id());
    if (!entry || !entry->is_flagship()) return;
    if (entry->is_by_rules()) keep_first(entry->concepts, concepts_of_flagship);
    summaries.push_back({{.kind = MatchKind::flagship_concept,
                          .text = note.title,
                          .file = note.file,
                          .line = 1,
                          .slug = note.slug,
                          .id = note.id()},
                         vocabulary.terms(note.title + "\n" + entry->thesis + "\n" + join(entry->concepts, "\n")),
                         flagship_threshold,
                         text::slug_of(note.title)});
  }

  void add_idea(const index::Idea& idea) {
    Match match{.kind = MatchKind::pool_dup, .text = idea.title, .slug = text::slug_of(idea.title), .id = idea.id};
    if (idea.status != index::Status::pending)
      match.why = idea.status == index::Status::forgotten ? "rejected before" : "already drafted";
    summaries.push_back({match, vocabulary.terms(idea.title + "\n" + idea.angle), pool_threshold, match.slug});
  }

  // One word or name in common, however rare, does not make two topics the same, unless it is all that one says.
  bool shares_enough(std::string_view text, const Strings& other) const {
    size_t all = 0;
    size_t shared = 0;
    size_t next_word = 0;
    std::set<std::string> seen;
    for (const auto& term : vocabulary.terms(text::words_of(text), text::Noise::drop)) {
      if (!seen.insert(term.text).second || term.first < next_word) continue;
      ++all;
      if (!contains(other, term.text)) continue;
      ++shared;
      next_word = term.last + 1;
    }
    return shared >= 2 || shared == all;
  }

  std::vector<Match> matches_of(std::string_view title, std::string_view angle) const {
    std::vector<Match> matches;
    const std::string text = fmt::format("{}\n{}", title, angle);
    for (const auto& covering : meaning.weigh(coverage.of_idea(title, angle), text)) {
      matches.push_back(section_match(covering, section_threshold));
    }
    const Strings terms = vocabulary.terms(text);
    for (const auto& summary : summaries) {
      Match match = summary.match;
      const bool has_same_title = summary.title == text::slug_of(title);
      match.similarity = has_same_title ? 1 : coverage.cosine(terms, summary.terms);
      match.relation =
          verdict_if(has_same_title || (match.similarity >= summary.threshold && shares_enough(text, summary.terms)));
      const auto is_listed = [&](const Match& other) {
        return other.kind == match.kind && other.slug == match.slug && other.relation >= match.relation;
      };
      if (match.similarity >= summary.threshold / 2 && std::ranges::none_of(matches, is_listed))
        matches.push_back(match);
    }
    return matches;
  }

  index::Store& store;
  const index::Vocabulary& vocabulary;
  index::Location location;
  std::vector<index::Work> works;
  Coverage coverage;
  TopicMeaning meaning;
  std::vector<Summary> summaries;
};

TopicGate::TopicGate(index::Store& store, const index::Vocabulary& vocabulary, const index::Location& location)
    : state_(std::make_unique<State>(store, vocabulary, location)) {}
TopicGate::~TopicGate() = default;

Judgement TopicGate::check(std::string_view title, std::string_view angle) {
  if (text::slug_of(title).empty()) fail("a topic needs a title with a word in it");
  return judgement_of(state_->matches_of(title, angle));
}

Judgement TopicGate::admit(std::string_view title, std::string_view angle) {
  index::Idea idea{.project = state_->location.project.id,
                   .title = one_line(text::redact(to_valid_utf8(title))),
                   .angle = one_line(text::redact(to_valid_utf8(angle))),
                   .added = now()};
  idea.id = index::idea_id(state_->location.project, idea.title);
  Judgement judgement = check(idea.title, idea.angle);
  if (!judgement.allows()) return judgement;
  index::save_idea(state_->store.db(), idea);
  state_->add_idea(idea);
  return judgement;
}

Judgement TopicGate::check_draft(const text::Article& draft) {
  constexpr size_t fewest_terms = 12;
  std::vector<Match> matches = state_->matches_of(draft.title, text::thesis_of(draft));
  for (const auto& passage : draft.passages) {
    // Each paragraph too, so that new text around a copied one does not hide it.
    Strings texts = passage.paragraphs;
    texts.push_back(passage.title + "\n" + passage.prose());
    for (const auto& text : texts) {
      if (state_->vocabulary.terms(text).size() < fewest_terms) continue;
      for (const auto& covering : state_->coverage.of_text(text)) {
        if (covering.score < passage_threshold) break;
        Match match = section_match(covering, passage_threshold);
        match.why = fmt::format("as in the draft from line {}{}{}", passage.first_line, match.why.empty() ? "" : "; ",
                                match.why);
        const auto same = std::ranges::find_if(
            matches, [&](const Match& other) { return other.id == match.id && other.section == match.section; });
        if (same == matches.end()) {
          matches.push_back(match);
        } else if (same->similarity < match.similarity) {
          *same = match;
        }
      }
    }
  }
  return judgement_of(std::move(matches));
}

}  // namespace cm::gate
