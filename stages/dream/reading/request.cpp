#include "stages/dream/reading/request.h"

#include <unordered_map>

#include "stages/dream/reading/background.h"
#include "stages/model/prompts.h"
#include "text/prose.h"

namespace cm::reading {
namespace {

// Below this a reference is no shorter than the words.
constexpr size_t shortest_repeat = 32;

// People type or paste the same sentences again and again. Each is sent once.
class Repeats {
 public:
  std::string abridged(std::string_view words, size_t number) {
    Strings parts;
    for (const auto sentence : text::sentences_of(words)) {
      const size_t first = sentence.size() < shortest_repeat
                               ? number
                               : first_in_.try_emplace(std::string(sentence), number).first->second;
      std::string part = first == number ? std::string(sentence) : fmt::format("(={})", first);
      if (first == number || parts.empty() || parts.back() != part) parts.push_back(std::move(part));
    }
    return join(parts, " ");
  }

 private:
  std::unordered_map<std::string, size_t> first_in_;
};

}  // namespace

Json to_json(const Ticket& ticket) {
  Json reaches = Json::object();
  for (const auto& [source, turn] : ticket.reaches) reaches.set(source, turn);
  return Json::object({{"project", ticket.project},
                       {"turns", Json::array_of(ticket.turns, [](index::RowId turn) { return Json(turn); })},
                       {"conversations", ticket.conversations},
                       {"reaches", reaches}});
}

Ticket ticket_from_json(const Json& json) {
  Ticket ticket{.project = json["project"].integer(), .conversations = json["conversations"].texts()};
  for (const auto& turn : json["turns"].items()) ticket.turns.push_back(turn.integer());
  for (const auto& [source, turn] : json["reaches"].fields()) ticket.reaches[source] = turn.integer();
  return ticket;
}

std::string render_conversations(const Batch& batch, Ticket& ticket) {
  Repeats repeats;
  std::string text;
  for (const auto& stretch : batch) {
    if (stretch.exchanges.empty()) continue;
    ticket.conversations.push_back(stretch.source.id);
    const Time began = stretch.exchanges.front().time;
    text +=
        fmt::format("## Conversation {}{}\n", ticket.conversations.size(), began == 0 ? "" : ", " + format_date(began));
    for (const auto& exchange : stretch.exchanges) {
      ticket.turns.push_back(exchange.turn);
      const std::string words = repeats.abridged(exchange.words, ticket.turns.size());
      const bool is_only_a_repeat = words.starts_with("(=") && !contains(words, " ");
      text += fmt::format("{}[{}] {}\n", is_only_a_repeat ? "" : exchange.context, ticket.turns.size(), words);
    }
  }
  return text;
}

Request request_for(index::Store& store, const Batch& batch, std::int64_t most_tokens) {
  const index::RowId project = batch.front().source.project;
  Request request{{.project = project}, render_background(store, project, batch, most_tokens / 6)};
  if (const Batch earlier = earlier_turns_like(store.db(), project, batch, most_tokens / 10); !earlier.empty()) {
    request.material += "\n# Turns that were read before, which count only beside a new one\n" +
                        render_conversations(earlier, request.ticket);
  }
  request.material += "\n# The conversations to read\n" + render_conversations(batch, request.ticket);
  for (const auto& stretch : batch) request.ticket.reaches[stretch.source.id] = stretch.ends_at;
  return request;
}

// The quotes come first, so that the value is written with them in view.
Json answer_schema() {
  using model::list_schema;
  using model::object_schema;
  const Json text = model::plain_schema("string");
  const Json number = model::plain_schema("integer");
  const Json fact = object_schema({{"turns", list_schema(text)},
                                   {"value", text},
                                   {"key", text},
                                   {"category", model::choice_schema(all_names<index::Category>())},
                                   {"grade", model::choice_schema({"sure", "likely"})},
                                   {"known", text},
                                   {"replaces", list_schema(text)},
                                   {"overturns", text},
                                   {"scope", model::choice_schema({"project", "global"})}});
  return object_schema(
      {{"facts", list_schema(fact)},
       {"repeated", list_schema(object_schema({{"line", text}, {"turns", list_schema(text)}}))},
       {"routines", list_schema(object_schema({{"name", text}, {"text", text}, {"turns", list_schema(number)}}))},
       {"conversations",
        list_schema(object_schema({{"number", number}, {"thesis", text}, {"subjects", list_schema(text)}}))}});
}

}  // namespace cm::reading
