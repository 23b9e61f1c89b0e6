#include "stages/dream/reading/questions.h"

#include <algorithm>

#include "stages/model/prompts.h"

namespace cm::reading {
namespace {

// The quote comes first, so that the value is written with it in view.
Json entries_schema(const Batch& batch) {
  const Json text = model::plain_schema("string");
  const Json memory = model::object_schema({{"quote", text},
                                            {"value", text},
                                            {"key", text},
                                            {"category", model::choice_schema(all_names<index::Category>())},
                                            {"scope", model::choice_schema({"project", "workspace", "global"})},
                                            {"paths", model::list_schema(text)},
                                            {"confidence", model::plain_schema("number")},
                                            {"supersedes", model::list_schema(text)}});
  Strings sources;
  for (const auto& passage : batch) {
    if (!passage.exchanges.empty()) sources.push_back(passage.source.id);
  }
  const Json entry = model::object_schema({{"source", model::choice_schema(sources)},
                                           {"slug", text},
                                           {"thesis", text},
                                           {"concepts_covered", model::list_schema(text)},
                                           {"memories", model::list_schema(memory)}});
  return model::object_schema({{"entries", model::list_schema(entry)}});
}

std::string source_meant(const Json& entry, const Batch& batch) {
  const std::string given = entry["source"].text();
  if (given.empty() && batch.size() == 1) return batch.front().source.id;
  for (const auto& passage : batch) {
    if (passage.source.id == given || passage.source.id == passage.source.kind + ":" + given) return passage.source.id;
  }
  fail("an entry names a source that was not asked about");
}

Json usable_entry(Json entry, const Batch& batch) {
  if (!entry["memories"].is_array()) fail("an entry has no list of memories");
  Json memories = Json::array();
  int malformed = 0;
  for (const auto& memory : entry["memories"].items()) {
    try {
      read_memory_input(memory, "memory");
      memories.push(memory);
    } catch (const Error&) {
      ++malformed;
    }
  }
  if (malformed > 0 && memories.items().empty()) fail("an entry has only malformed memories");
  entry.set("source", source_meant(entry, batch)).set("memories", memories).set("malformed", malformed);
  read_entry_input(entry);
  return entry;
}

}  // namespace

model::Prompt extraction_prompt(const Batch& batch, const std::string& background) {
  return {model::prompt_text("extract"),
          background + render_batch(batch) + "\nThat is all. Answer with the JSON object.\n", entries_schema(batch)};
}

Json usable_entries(const Json& reply, const Batch& batch) {
  const Json listed = reply["entries"].is_array() ? reply["entries"] : reply.is_array() ? reply : Json::array({reply});
  Json usable = Json::array();
  std::string problem = "it has no entry";
  for (const auto& entry : listed.items()) {
    try {
      usable.push(usable_entry(entry, batch));
    } catch (const Error& error) {
      problem = error.what();
    }
  }
  if (usable.items().empty()) fail("{}", problem);
  return usable;
}

model::Prompt triage_prompt(const Batch& batch) {
  model::Prompt prompt{model::prompt_text("triage"), "The turns:\n",
                       model::object_schema({{"turns", model::list_schema(model::plain_schema("integer"))}})};
  int number = 0;
  for (const auto& passage : batch) {
    for (const auto& exchange : passage.exchanges)
      prompt.material += fmt::format("[{}]\n{}", ++number, exchange.text());
  }
  return prompt;
}

Json picked_turns(const Json& reply) {
  const Json turns = reply["turns"];
  if (!turns.is_array() || !std::ranges::all_of(turns.items(), &Json::is_number))
    fail("it has no list of turn numbers");
  return turns;
}

Batch keep_picked(Batch batch, const Json& picked) {
  const std::vector<Json> numbers = picked.items();
  std::int64_t number = 0;
  for (auto& passage : batch) {
    for (auto& exchange : std::exchange(passage.exchanges, {})) {
      if (std::ranges::find(numbers, ++number, [](const Json& item) { return item.integer(); }) != numbers.end()) {
        passage.exchanges.push_back(std::move(exchange));
      }
    }
  }
  return batch;
}

}  // namespace cm::reading
