#include "stages/dream/rules/digest.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "base/lists.h"
#include "base/unicode.h"
#include "stages/dream/rules/statement_finder.h"
#include "stages/dream/rules/wording.h"
#include "text/article.h"
#include "text/cues.h"
#include "text/prose.h"
#include "text/subjects.h"

namespace cm::rules {
namespace {

constexpr size_t longest_subject = 160;
constexpr size_t longest_thesis = 360;
constexpr int sustained_requests = 4;
constexpr int sustained_steps = 25;
constexpr size_t most_data_points = 8;
constexpr size_t most_sections = 40;
// The gist of a turn is at its start; reading no further keeps a backfill fast.
constexpr size_t prompt_gist = 1000;
constexpr size_t reply_gist = 500;

bool is_request(const index::Turn& turn) {
  return turn.kind == index::TurnKind::prompt || turn.kind == index::TurnKind::brief;
}

std::string gist_of(const index::Turn& turn) {
  if (turn.is_typed() || turn.kind == index::TurnKind::brief) return shorten(turn.text, prompt_gist);
  return turn.kind == index::TurnKind::reply ? shorten(turn.text, reply_gist) : "";
}

// Addresses and paths by their last part, which is the one that a reader needs.
std::string without_long_paths(std::string text) {
  static const RE2 path(R"((?:\w+://|[@~]|\B/)(?:[\w.-]*/)+([A-Za-z][\w.-]*(?:/\d+)?)/?(?:[?#][!-~]*)?)");
  if (contains(text, "/")) RE2::GlobalReplace(&text, path, R"(\1)");
  return text;
}

// The first sentence that names something, or else that says something. Nothing for "yes" and "go on".
std::string title_of(std::string_view message) {
  constexpr size_t most_tried = 4;
  const std::string start = shorten(message, prompt_gist);
  Strings titles;
  for (const auto& sentence : text::typed_sentences(start)) {
    const std::string plain = wording_of(without_long_paths(std::string(sentence.text))).plain;
    if (plain.size() < 16 || text::has_cue("small_talk", plain)) continue;
    std::string title = as_sentence(text::rewrite_by_cues("title", plain));
    if (title.ends_with("。")) title.resize(title.size() - 3);
    title.resize(title.find_last_not_of(".: ") + 1);
    if (sentence.text.ends_with('?') && !text::has_cue("requested", plain)) title += "?";
    if (text::names_a_subject(title)) return title;
    titles.push_back(std::move(title));
    if (titles.size() == most_tried) break;
  }
  return titles.empty() ? "" : titles.front();
}

// A section starts at a request with content, once the one before it has seen some work.
void add_sections(std::span<const index::Turn> turns, index::Entry& entry) {
  const size_t least_turns = std::max<size_t>(2, turns.size() / most_sections);
  std::vector<size_t> starts;
  for (size_t index = 0; index < turns.size(); ++index) {
    if (!is_request(turns[index]) || (!starts.empty() && index - starts.back() < least_turns)) continue;
    const std::string title = title_of(turns[index].text);
    if (title.empty()) continue;
    starts.push_back(starts.empty() ? 0 : index);
    entry.sections.push_back({.id = std::to_string(starts.size()), .title = shorten(title, longest_subject)});
  }
  if (starts.empty() && !turns.empty()) {
    starts.push_back(0);
    entry.sections.push_back({.id = "1"});
  }
  starts.push_back(turns.size());

  for (size_t index = 0; index < entry.sections.size(); ++index) {
    index::Section& section = entry.sections[index];
    const auto part = turns.subspan(starts[index], starts[index + 1] - starts[index]);
    section.first_line = std::ranges::min_element(part, {}, &index::Turn::line)->line;
    section.last_line = std::ranges::max_element(part, {}, &index::Turn::line)->line;
  }
}

// Each figure is named by the words that lead up to it.
void add_data_points(std::string_view text, std::vector<text::DataPoint>& points) {
  if (!text::has_cue("measurement", text)) return;
  for (const auto& sentence : text::typed_sentences(text)) {
    const auto figure = text::find_cue("measurement", sentence.text);
    if (!figure || points.size() >= most_data_points) continue;
    const std::string lead = replace_all(sentence.text.substr(0, figure->whole.data() - sentence.text.data()), "*", "");
    const auto name = text::find_cue("measured_thing", lead);
    if (!name) continue;
    text::DataPoint point{std::string(name->first_group()), std::string(figure->whole)};
    const bool repeats = std::ranges::any_of(
        points, [&](const text::DataPoint& other) { return other.value == point.value || other.name == point.name; });
    if (repeats || text::has_cue("idle_figure", point.name) || text::has_cue("idle_figure", point.value)) continue;
    points.push_back(std::move(point));
  }
}

// The last explanation of a fault, which is the one that held.
std::string root_cause_in(std::span<const index::Turn> turns) {
  for (size_t left = turns.size(); left > 0; --left) {
    const index::Turn& turn = turns[left - 1];
    const std::string gist = turn.kind == index::TurnKind::reply ? gist_of(turn) : "";
    if (!text::has_cue("root_cause", gist)) continue;
    for (const auto& sentence : text::typed_sentences(gist)) {
      const std::string plain = wording_of(replace_all(sentence.text, "**", "")).plain;
      const bool whole = plain.size() > 40 && !plain.ends_with(':') && !plain.ends_with("…");
      if (whole && text::has_cue("root_cause", plain) && !text::has_cue("musing", plain)) return plain;
    }
  }
  return "";
}

bool is_upkeep(std::string_view request) {
  return request.size() <= longest_subject && text::has_sign("upkeep", request);
}

// Its title, or else the first of its early requests that is about something. Empty if nothing was asked in words.
std::string subject_of(const index::Vocabulary& vocabulary, const index::Source& source,
                       std::span<const index::Section> sections) {
  constexpr size_t early = 4;
  Strings titles;
  if (!trim(source.title).empty()) titles.push_back(shorten(one_line(source.title), longest_subject));
  if (!titles.empty() && !is_upkeep(titles.front())) return titles.front();
  for (const auto& section : first_few(sections, early)) titles.push_back(section.title);
  const auto telling = std::ranges::find_if(titles, [&](const std::string& title) {
    return !is_upkeep(title) && (text::names_a_subject(title) || !vocabulary.concepts_in(title).empty());
  });
  return telling != titles.end() ? *telling : titles.empty() ? "" : titles.front();
}

// Of its commits, the one that is closest to the subject.
std::string commit_of(std::span<const index::Turn> turns, std::string_view subject) {
  Strings commits;
  for (const auto& turn : turns) {
    if (turn.kind != index::TurnKind::command || turn.outcome != index::Outcome::ok) continue;
    if (std::string line = text::commit_subject_in(turn.text); !line.empty() && !line.ends_with("…"))
      commits.push_back(std::move(line));
  }
  const auto closest = std::ranges::max_element(commits, {}, [&](const std::string& line) {
    return std::pair(text::shared_terms(subject, line), !is_upkeep(line) && text::names_a_subject(line));
  });
  return closest == commits.end() ? "" : *closest;
}

// The last thing that the agent reported on the subject, or else the last that it reported at all.
std::string report_of(std::span<const index::Turn> turns, std::string_view subject) {
  constexpr int most_exchanges = 8;
  std::string last;
  int exchanges = 0;
  for (size_t left = turns.size(); left > 0 && exchanges < most_exchanges; --left) {
    // Only the reply that ends an exchange: those before it narrate tool calls.
    if (turns[left - 1].kind != index::TurnKind::reply || (left < turns.size() && !turns[left].is_typed())) continue;
    ++exchanges;
    const std::string gist = replace_all(gist_of(turns[left - 1]), "**", "");
    for (const auto& sentence : text::typed_sentences(gist)) {
      if (sentence.text.size() < 30 || text::has_sign("no_report", sentence.text)) continue;
      std::string plain = wording_of(without_long_paths(std::string(sentence.text))).plain;
      if (text::shared_terms(subject, plain) > 0) return plain;
      if (last.empty()) last = std::move(plain);
    }
  }
  return last;
}

// Where nothing was asked in words, as when a plan is carried out, the work itself must tell.
std::string subject_of_work(std::span<const index::Turn> turns) {
  const auto first = std::ranges::find_if(turns, [](const index::Turn& turn) { return !turn.text.empty(); });
  if (first == turns.end()) return "Nothing was said";
  std::string done = commit_of(turns, "");
  if (done.empty()) done = report_of(turns, "");
  return done.empty() ? shorten(one_line(first->text), 90) : shorten(done, longest_subject);
}

// What it was about, the cause that was found, and how it ended.
std::string thesis_of(const std::string& subject, const std::string& cause, std::span<const index::Turn> turns) {
  const std::string commit = commit_of(turns, subject);
  const std::string ending = !commit.empty() && commit != subject ? "Committed: " + commit
                             : cause.empty()                      ? report_of(turns, subject)
                                                                  : "";
  std::string thesis = subject;
  for (const auto& part : {shorten(cause, ending.empty() ? longest_thesis : longest_subject), ending}) {
    if (part.empty() || shorten(part, longest_subject) == subject) continue;
    const bool is_closed = thesis.ends_with('?') || thesis.ends_with("…") || thesis.ends_with('.');
    thesis += (is_closed ? " " : text::is_english(subject) ? ". " : "。") + part;
  }
  return shorten(thesis, longest_thesis);
}

// Whether upkeep is nearly all that was asked for, and else whether the work went on for long.
void weigh_work(std::span<const index::Turn> turns, index::ImportanceFactors& factors) {
  int requests = 0;
  int upkeep = 0;
  int steps = 0;
  for (const auto& turn : turns) {
    if (!turn.is_typed()) {
      steps += turn.kind == index::TurnKind::reply ? 0 : 1;
    } else if (is_upkeep(turn.text)) {
      ++upkeep;
    } else if (turn.text.size() >= 16) {
      ++requests;
    }
  }
  factors.chore = upkeep > 2 * requests && !factors.root_cause && !factors.evergreen;
  factors.sustained = !factors.chore && (requests >= sustained_requests || steps >= sustained_steps);
  // The figures of a chore are counts of tests and their seconds.
  if (factors.chore) factors.measurements = false;
}

std::string locale_of(std::span<const index::Turn> turns) {
  std::map<std::string, int> votes{{"en", 0}};
  for (const auto& turn : turns) {
    if (!turn.is_typed() && turn.kind != index::TurnKind::brief) continue;
    const std::string locale = text::locale_by_script(std::string_view(turn.text).substr(0, 200));
    // People who write another language also type "push" and paste logs.
    votes[locale] += locale == "en" ? 1 : 2;
  }
  return std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
}

// Of the first few words that say something.
std::string short_slug_of(std::string title) {
  constexpr size_t longest_word = 39;
  static const RE2 contraction(R"(\w+['’]\w+)");
  RE2::GlobalReplace(&title, contraction, " ");
  const std::string whole = text::slug_of(title);
  Strings words;
  for (const auto word : split(whole, '-')) {
    if (!text::has_cue("slug_filler", word)) words.push_back(shorten(word, longest_word));
  }
  keep_first(words, text::is_english(title) ? 5 : 3);
  return text::slug_of(join(words, "-"));
}

bool is_plainly_stated(const index::Candidate& memory) {
  return memory.evidence.origin == index::Origin::person &&
         (index::is_firm(memory.evidence) ||
          (memory.evidence.grade == index::Grade::guess && is_plain_statement(memory.value)));
}

// Called a decision, or a choice with its reason. A bare rule is only evergreen.
bool is_named_decision(const index::Candidate& memory) {
  return is_plainly_stated(memory) &&
         (text::has_cue("decided", memory.evidence.quote) ||
          (text::has_cue("decision", memory.value) && text::has_cue("reason", memory.value)));
}

}  // namespace

index::ImportanceFactors digest_turns(const index::Vocabulary& vocabulary, const index::Source& source,
                                      std::span<const index::Turn> turns, index::Entry& entry) {
  add_sections(turns, entry);
  for (const auto& turn : turns) add_data_points(gist_of(turn), entry.data_points);
  entry.locale = locale_of(turns);

  std::string subject = subject_of(vocabulary, source, entry.sections);
  if (subject.empty()) subject = subject_of_work(turns);
  if (!entry.sections.empty() && entry.sections.front().title.empty()) entry.sections.front().title = subject;
  const std::string cause = root_cause_in(turns);
  entry.thesis = thesis_of(subject, cause, turns);
  entry.slug = short_slug_of(subject);
  if (entry.slug.empty()) entry.slug = short_slug_of(source.id);

  index::ImportanceFactors factors{.measurements = entry.data_points.size() >= 3,
                                   .root_cause = !cause.empty(),
                                   .named_decision = std::ranges::any_of(entry.memories, is_named_decision),
                                   .evergreen = std::ranges::any_of(entry.memories, is_plainly_stated)};
  weigh_work(turns, factors);
  return factors;
}

}  // namespace cm::rules
