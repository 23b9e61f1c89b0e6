#include "stages/dream/reading/cited_turns.h"

#include <re2/re2.h>

#include <set>

#include "base/unicode.h"
#include "stages/gate/support.h"
#include "text/quote.h"

namespace cm::reading {
namespace {

constexpr size_t shortest_telling_quote = 24;
constexpr size_t longest_request = 300;

std::pair<std::int64_t, std::string> number_and_quote(const Json& item) {
  static const RE2 form(R"((?s)\W*(\d{1,9})\]?[:：]?\s*(.*))");
  std::pair<std::int64_t, std::string> parts;
  if (!RE2::FullMatch(item.text(), form, &parts.first, &parts.second)) parts = {0, item.text()};
  return parts;
}

}  // namespace

CitedTurns::CitedTurns(index::Database& db, const Ticket& ticket) {
  std::map<index::RowId, Place> by_id;
  for (const auto& id : ticket.conversations) {
    const auto source = conversations_.contains(id) ? std::nullopt : index::find_source(db, id);
    if (!source) continue;
    const Conversation& conversation = conversations_[id] = {*source, index::turns_of(db, id)};
    for (size_t index = 0; index < conversation.turns.size(); ++index) {
      const index::Turn& turn = conversation.turns[index];
      if (turn.is_typed() && !turn.is_rewound()) by_id[turn.id] = {&conversation, index, fold(one_line(turn.text))};
    }
  }
  for (const index::RowId id : ticket.turns) places_.push_back(by_id[id]);
}

const CitedTurns::Place* CitedTurns::place_of(std::int64_t number) const {
  const Place* place =
      number >= 1 && number <= std::ssize(places_) ? &places_[static_cast<size_t>(number - 1)] : nullptr;
  return place != nullptr && place->conversation != nullptr ? place : nullptr;
}

std::vector<gate::Citation> CitedTurns::quoted(const Json& list) const {
  std::map<const Place*, gate::Citation> found;
  for (const auto& item : list.items()) {
    const auto [number, quote] = number_and_quote(item);
    const Place* named = place_of(number);
    const std::string folded = fold(one_line(quote));
    for (const Place& place : places_) {
      if (place.conversation == nullptr) continue;
      const bool is_echo = folded.size() >= shortest_telling_quote && contains(place.folded, folded);
      const auto words = &place == named || is_echo ? text::find_quote(place.turn().text, quote) : std::nullopt;
      if (words)
        found.try_emplace(&place,
                          gate::Citation{&place.conversation->source, place.conversation->turns, place.index, *words});
    }
  }
  std::vector<gate::Citation> citations;
  citations.reserve(found.size());
  for (const auto& [place, citation] : found) citations.push_back(citation);
  return citations;
}

std::vector<index::Evidence> CitedTurns::numbered(const index::Vocabulary& vocabulary, const Json& list,
                                                  std::string_view request) const {
  std::set<const Place*> cited;
  std::string said;
  for (const auto& item : list.items()) {
    const Place* place = place_of(item.integer(number_and_quote(item).first));
    if (place != nullptr && cited.insert(place).second) said += place->folded + "\n";
  }
  // A translation may share no term with its turns, but those then share one with each other.
  const bool is_translated = gate::is_other_language(request, said);
  Strings wanted;
  for (const Place* place : cited) {
    const auto shares = [&](std::string_view text) {
      return gate::share_of_terms(vocabulary, text, place->folded) > 0;
    };
    const auto is_alike = [&](const Place& other) {
      return &other != place && (other.folded == place->folded || (cited.contains(&other) && shares(other.folded)));
    };
    if (shares(request) || (is_translated && std::ranges::any_of(places_, is_alike))) wanted.push_back(place->folded);
  }
  std::vector<index::Evidence> evidence;
  for (const Place& place : places_) {
    if (place.conversation == nullptr || place.turn().origin != index::Origin::person ||
        !contains(wanted, place.folded))
      continue;
    evidence.push_back(index::evidence_from(place.conversation->source, place.turn(),
                                            shorten(place.turn().text, longest_request), index::Origin::person));
  }
  return evidence;
}

Strings CitedTurns::named_in(const index::Vocabulary& vocabulary, const std::string& source, Strings subjects) const {
  std::string said;
  for (const index::Turn& turn : conversations_.at(source).turns) {
    if (turn.is_typed()) said += turn.text + "\n";
  }
  std::erase_if(subjects, [&](const std::string& subject) {
    // A tool keeps its name in any language.
    return gate::share_of_terms(vocabulary, subject, said) == 0 &&
           (!gate::is_other_language(subject, said) ||
            !gate::find_new_detail(vocabulary, subject, {.said = said}).empty());
  });
  return subjects;
}

std::string CitedTurns::explain_refusal(const index::Vocabulary& vocabulary, const Json& list) const {
  const std::vector<Json> items = list.items();
  const auto [number, quote] = number_and_quote(items.empty() ? Json() : items.front());
  const Place* place = place_of(number);
  if (place == nullptr && number >= 1 && number <= std::ssize(places_))
    return "that turn has been made private or taken back since: drop this fact";
  if (place == nullptr || quote.empty()) return R"(`turns` must be a list such as ["12: words copied from turn 12"])";
  return gate::explain_refusal(vocabulary, place->conversation->turns, quote);
}

}  // namespace cm::reading
