#include "stages/dream/reading/answer.h"

#include <algorithm>

#include "base/error.h"
#include "index/entries.h"
#include "index/memories.h"
#include "index/routines.h"
#include "stages/dream/reading/background.h"
#include "stages/dream/reading/cited_turns.h"
#include "stages/gate/standing.h"
#include "stages/gate/support.h"
#include "text/publishable.h"
#include "text/quote.h"

namespace cm::reading {
namespace {

constexpr double sure_confidence = 0.9;
constexpr double likely_confidence = 0.6;
constexpr std::int64_t least_conversations_of_a_routine = 2;

// Checks each fact, and admits those that pass together.
class Facts {
 public:
  Facts(index::Store& store, index::RowId project)
      : store_(store),
        location_(index::working_location(store.db(), project)),
        vocabulary_(store.db()),
        reader_(vocabulary_) {}

  const index::Vocabulary& vocabulary() const { return vocabulary_; }
  const std::vector<index::Candidate>& sightings() const { return sightings_; }

  void refuse(size_t index, std::string value, std::string reason) {
    written_.refused.push_back({index, std::move(value), std::move(reason)});
  }

  // `known` is the id of the memory that it is said to repeat.
  void add(index::Candidate fact, std::span<const gate::Citation> citations, const std::string& known = {}) {
    fact.value = text::publishable_value(fact.value);
    std::string said = fact.key + " " + fact.value;
    for (const auto& cited : citations) said += fmt::format(" {}", cited.quote);
    std::erase_if(fact.evidence.supersedes,
                  [&](const std::string& id) { return id == known || !related_memory(id, said); });
    std::string established;
    if (const auto memory = related_memory(known, said)) {
      fact.value = memory->value;
      const auto earlier = index::sightings_of(store_.db(), memory->id);
      if (std::ranges::any_of(earlier, [](const auto& seen) { return seen.doubt.empty(); }))
        established = memory->value;
      // What a person put away comes back only by their own outright word.
      if (!memory->is_active() && !index::decisions_of(store_.db(), memory->id).empty())
        fact.evidence.grade = index::Grade::likely;
    }
    firsts_.push_back(sightings_.size());
    std::ranges::move(gate::ground(vocabulary_, reader_, fact, citations, established), std::back_inserter(sightings_));
  }

  // The loaded line that holds these words.
  std::optional<std::string> loaded_line(const std::string& words) {
    if (trim(words).empty()) return std::nullopt;
    if (!loaded_) loaded_ = loaded_lines(store_, location_);
    for (const auto& line : *loaded_) {
      if (text::find_quote(line.text, words)) return line.text;
    }
    // The words may run over the end of a sentence.
    for (const auto& line : *loaded_) {
      if (line.text.size() * 2 >= words.size() && text::find_quote(words, line.text)) return line.text;
    }
    return std::nullopt;
  }

  // A sighting of the line itself, which the gate blocks as long as the line stands.
  void add_repeat(const std::string& line, std::span<const gate::Citation> citations) {
    if (text::publishable_value(line).empty()) return;
    const index::Candidate fact{.value = line,
                                .evidence = {.grade = index::Grade::likely, .confidence = likely_confidence}};
    std::ranges::move(gate::ground(vocabulary_, reader_, fact, citations, line), std::back_inserter(repeats_));
  }

  Written admit() {
    for (auto& repeat : repeats_) gate::record(store_.db(), vocabulary_, location_.project, std::move(repeat));
    const std::vector<gate::Admitted> all = gate::admit(store_, vocabulary_, location_, sightings_);
    for (const size_t first : firsts_) written_.admitted.push_back(all[first]);
    return std::move(written_);
  }

 private:
  // A model that names the wrong id must not confirm or retire an unrelated memory.
  std::optional<index::Memory> related_memory(const std::string& id, const std::string& said) const {
    auto memory = index::find_memory(store_.db(), id);
    const bool is_here = memory && (memory->project == location_.project.id || memory->scope == index::Scope::global);
    return is_here && gate::share_of_terms(vocabulary_, memory->value, said) > 0 ? memory : std::nullopt;
  }

  index::Store& store_;
  index::Location location_;
  index::Vocabulary vocabulary_;
  gate::ClaimReader reader_;
  std::optional<std::vector<index::InstructionLine>> loaded_;
  std::vector<index::Candidate> sightings_;
  std::vector<size_t> firsts_;  // of each fact, among the sightings
  std::vector<index::Candidate> repeats_;
  Written written_;
};

void add_fact(Facts& facts, const CitedTurns& turns, size_t index, const Json& given) {
  const std::string value = one_line(given["value"].text());
  if (value.size() > text::longest_value || text::publishable_value(value).empty()) {
    return facts.refuse(index, "",
                        fmt::format("`value` must be one sentence of at most {} bytes", text::longest_value));
  }
  const std::vector<gate::Citation> citations = turns.quoted(given["turns"]);
  if (citations.empty()) return facts.refuse(index, value, turns.explain_refusal(facts.vocabulary(), given["turns"]));
  const bool is_sure = given["grade"].text() == "sure";
  facts.add({.category = from_name<index::Category>(given["category"].text()).value_or(index::Category::conventions),
             .key = given["key"].text(),
             .value = value,
             .scope = given["scope"].text() == "global" ? index::Scope::global : index::Scope::project,
             .evidence = {.grade = is_sure ? index::Grade::sure : index::Grade::likely,
                          .confidence = is_sure ? sure_confidence : likely_confidence,
                          .supersedes = given["replaces"].texts(),
                          .contradicts = facts.loaded_line(given["overturns"].text()).value_or("")}},
            citations, given["known"].text());
}

void store_routines(index::Database& db, const index::Vocabulary& vocabulary, const Ticket& ticket,
                    const CitedTurns& turns, const Json& routines) {
  const std::vector<index::Routine> known = index::model_routines(db, ticket.project);
  for (const auto& given : routines.items()) {
    index::Routine routine{.project = ticket.project,
                           .name = text::publishable_key(given["name"].text()),
                           .text = text::publishable_value(given["text"].text())};
    if (routine.name.empty() || routine.text.empty()) continue;
    const auto same = std::ranges::find(known, routine.name, &index::Routine::name);
    const bool is_known = same != known.end();
    routine.evidence = turns.numbered(vocabulary, given["turns"], is_known ? same->text : routine.text);
    if (gate::conversations_in(routine.evidence) >= (is_known ? 1 : least_conversations_of_a_routine)) {
      index::save_model_routine(db, routine);
    }
  }
}

// What `input` leaves out stays as it is, and its memories add to those that were not the rules'.
void write_entry(index::Store& store, dream::EntryWriter& writer, const index::Source& source, EntryInput input) {
  const index::Entry base = index::find_entry(store.db(), source.id).value_or(index::Entry());
  index::Entry entry = std::move(input.entry);
  if (entry.slug.empty()) entry.slug = base.slug;
  if (!input.has_locale) entry.locale = base.locale;
  if (!input.has_importance) entry.importance = base.importance;
  if (entry.concepts.empty()) entry.concepts = base.concepts;
  if (entry.data_points.empty()) entry.data_points = base.data_points;
  if (entry.sections.empty()) entry.sections = base.sections;
  for (auto& memory :
       std::exchange(entry.memories, base.is_by_rules() ? std::vector<index::Candidate>() : base.memories)) {
    if (std::ranges::count(entry.memories, memory.value, &index::Candidate::value) == 0)
      entry.memories.push_back(std::move(memory));
  }
  writer.write(source, std::move(entry));
}

void store_theses(index::Store& store, const Ticket& ticket, const CitedTurns& turns, const Json& conversations,
                  const Facts& facts, const std::string& author) {
  dream::EntryWriter writer(store);
  for (const auto& given : conversations.items()) {
    const auto place = static_cast<size_t>(given["number"].integer() - 1);
    if (place >= ticket.conversations.size() || !ticket.reaches.contains(ticket.conversations[place])) continue;
    const auto source = index::find_source(store.db(), ticket.conversations[place]);
    if (!source || source->hidden || trim(given["thesis"].text()).empty()) continue;
    const Strings subjects = turns.named_in(facts.vocabulary(), source->id, given["subjects"].texts());
    EntryInput input = read_entry_input(
        Json::object({{"source", source->id}, {"thesis", given["thesis"]}, {"concepts_covered", subjects}}));
    input.entry.author = author;
    std::ranges::copy_if(facts.sightings(), std::back_inserter(input.entry.memories),
                         [&](const index::Candidate& sighting) { return sighting.evidence.source == source->id; });
    write_entry(store, writer, *source, std::move(input));
  }
}

void mark_read(index::Database& db, const std::string& source, index::RowId turn) {
  index::save_model_progress(db, {source, std::max(turn, index::model_progress(db, source).read_to)});
}

}  // namespace

std::string describe(const gate::Admitted& admitted) {
  const index::Memory& memory = admitted.memory;
  const std::string& why = memory.standing.explanation;
  const std::string outcome = admitted.fate == gate::Fate::active         ? "kept"
                              : memory.status() == index::Status::pending ? fmt::format("waits for review ({})", why)
                                                                          : fmt::format("already known ({})", why);
  return fmt::format("{} {}: {}", memory.id, outcome, memory.value);
}

Json usable_answer(const Json& reply) {
  if (!reply["facts"].is_array()) fail("it has no list of facts");
  return reply;
}

Written store_answer(index::Store& store, const Ticket& ticket, const Json& answer, const std::string& author) {
  index::Database& db = store.db();
  index::Transaction transaction(db);
  const CitedTurns turns(db, ticket);
  Facts facts(store, ticket.project);
  const std::vector<Json> given = answer["facts"].items();
  for (size_t index = 0; index < given.size(); ++index) add_fact(facts, turns, index, given[index]);
  for (const auto& repeat : answer["repeated"].items()) {
    if (const auto line = facts.loaded_line(repeat["line"].text()))
      facts.add_repeat(*line, turns.quoted(repeat["turns"]));
  }
  store_routines(db, facts.vocabulary(), ticket, turns, answer["routines"]);
  store_theses(store, ticket, turns, answer["conversations"], facts, author);
  for (const auto& [source, turn] : ticket.reaches) mark_read(db, source, turn);
  Written written = facts.admit();
  transaction.commit();
  return written;
}

Written store_entry(index::Store& store, const index::Source& source, index::RowId read_to, EntryInput input) {
  index::Database& db = store.db();
  index::Transaction transaction(db);
  const std::vector<index::Turn> turns = index::turns_of(db, source.id);
  Facts facts(store, source.project);
  for (size_t index = 0; index < input.entry.memories.size(); ++index) {
    const index::Candidate& memory = input.entry.memories[index];
    const std::vector<gate::Citation> citations = gate::citations_of(source, turns, memory.evidence.quote);
    if (citations.empty()) {
      facts.refuse(index, memory.value, gate::explain_refusal(facts.vocabulary(), turns, memory.evidence.quote));
    } else {
      facts.add(memory, citations);
    }
  }
  input.entry.author = "agent";
  input.entry.memories = facts.sightings();
  dream::EntryWriter writer(store);
  write_entry(store, writer, source, std::move(input));
  mark_read(db, source.id, read_to);
  Written written = facts.admit();
  transaction.commit();
  return written;
}

}  // namespace cm::reading
