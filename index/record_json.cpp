#include "index/record_json.h"

#include <cmath>

namespace cm::index {
namespace {

double rounded(double confidence) {
  return std::round(confidence * 100) / 100;
}

Json section_json(const Section& section) {
  Json json = Json::object({{"id", section.id}, {"title", section.title}, {"concepts", section.concepts}});
  if (section.first_line > 0) json.set("first_line", section.first_line).set("last_line", section.last_line);
  return json;
}

// A number where a text is expected is taken as its digits.
std::string scalar_text(const Json& json) {
  return json.is_number() ? json.dump() : json.text();
}

Candidate candidate_from_json(const Json& json) {
  return {.category = from_name<Category>(json["category"].text()).value_or(Category::conventions),
          .key = json["key"].text(),
          .value = json["value"].text(),
          .scope = from_name<Scope>(json["scope"].text()).value_or(Scope::project),
          .evidence = {.quote = json["quote"].text(),
                       .confidence = json["confidence"].number(),
                       .supersedes = json["supersedes"].texts()},
          .paths = json["paths"].texts()};
}

}  // namespace

Json time_json(Time time) {
  return time == 0 ? Json() : Json(format_time(time));
}

Json number_or_null(std::int64_t number) {
  return number == 0 ? Json() : Json(number);
}

Json text_or_null(std::string_view text) {
  return text.empty() ? Json() : Json(text);
}

Json to_json(const Evidence& evidence) {
  return Json::object({{"source", evidence.source},
                       {"origin", name_of(evidence.origin)},
                       {"file", text_or_null(evidence.file.native())},
                       {"line", number_or_null(evidence.line)},
                       {"quote", evidence.quote},
                       {"time", time_json(evidence.time)},
                       {"grade", name_of(evidence.grade)}});
}

Json to_json(const Candidate& candidate) {
  Json json = Json::object({{"category", name_of(candidate.category)},
                            {"key", candidate.key},
                            {"value", candidate.value},
                            {"scope", name_of(candidate.scope)},
                            {"confidence", rounded(candidate.evidence.confidence)},
                            {"quote", candidate.evidence.quote},
                            {"supersedes", candidate.evidence.supersedes}});
  if (!candidate.paths.empty()) json.set("paths", candidate.paths);
  return json;
}

Json to_json(const Entry& entry) {
  const auto data_point = [](const text::DataPoint& point) {
    return Json::object({{"name", point.name}, {"value", point.value}});
  };
  Json json = Json::object(
      {{"source", entry.source},
       {"slug", entry.slug},
       {"locale", entry.locale},
       {"thesis", entry.thesis},
       {"importance", Json::object({{"score", entry.importance.score}, {"factors", entry.importance.factors}})},
       {"concepts_covered", entry.concepts},
       {"data_points", Json::array_of(entry.data_points, data_point)},
       {"sections", Json::array_of(entry.sections, section_json)},
       {"memories", Json::array_of(entry.memories)},
       {"author", entry.author}});
  if (!entry.is_by_rules()) json.set("concepts_given", entry.given_concepts);
  return json;
}

Json to_json(const Memory& memory, const Project& project, const std::vector<Evidence>& evidence) {
  const Standing& standing = memory.standing;
  return Json::object({{"id", memory.id},
                       {"project", project.root.native()},
                       {"scope", name_of(memory.scope)},
                       {"category", name_of(memory.category)},
                       {"key", memory.key},
                       {"value", memory.value},
                       {"confidence", rounded(standing.confidence)},
                       {"importance", standing.importance},
                       {"status", name_of(standing.status())},
                       {"reason", text_or_null(standing.explanation)},
                       {"reason_code", name_of(standing.reason)},
                       {"superseded_by", standing.reason == Reason::replaced ? text_or_null(standing.other) : Json()},
                       {"pinned", standing.pinned},
                       {"paths", memory.paths},
                       {"evidence", Json::array_of(evidence)}});
}

Entry entry_from_json(const Json& json) {
  Entry entry{.source = json["source"].text(),
              .slug = json["slug"].text(),
              .locale = json["locale"].text("en"),
              .thesis = json["thesis"].text(),
              .importance = {.score = static_cast<int>(json["importance"]["score"].integer(5))},
              .concepts = json["concepts_covered"].texts(),
              .author = json["author"].text("rules")};
  if (!entry.is_by_rules())
    entry.given_concepts = json["concepts_given"].is_array() ? json["concepts_given"].texts() : entry.concepts;
  if (json["importance"]["factors"].is_object()) entry.importance.factors = json["importance"]["factors"];
  for (const auto& point : json["data_points"].items()) {
    entry.data_points.push_back({point["name"].text(), scalar_text(point["value"])});
  }
  for (const auto& section : json["sections"].items()) {
    entry.sections.push_back({scalar_text(section["id"]), section["title"].text(), section["concepts"].texts(),
                              section["first_line"].integer(), section["last_line"].integer()});
  }
  for (const auto& memory : json["memories"].items()) entry.memories.push_back(candidate_from_json(memory));
  return entry;
}

}  // namespace cm::index
