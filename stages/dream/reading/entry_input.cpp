#include "stages/dream/reading/entry_input.h"

#include "base/error.h"
#include "base/unicode.h"
#include "text/publishable.h"
#include "text/redact.h"

namespace cm::reading {
namespace {

constexpr size_t longest_name = 80;
constexpr size_t longest_thesis = 600;

// A value with the name by which an error calls it.
struct Field {
  Json json;
  std::string name;

  Field operator[](std::string_view key) const {
    return {json[key], name.empty() ? std::string(key) : fmt::format("{}.{}", name, key)};
  }
  bool given() const { return !json.is_null(); }
  void must_be(bool right, std::string_view wanted) const {
    if (right) return;
    if (!given()) fail("{} is missing: it must be {}", name, wanted);
    fail("{} must be {}, not {}", name, wanted, shorten(text::redact(json.dump()), longest_name));
  }

  std::string text() const {
    must_be(json.is_text() && !trim(json.text()).empty(), "a text that is not empty");
    return json.text();
  }
  std::string optional_text() const {
    must_be(!given() || json.is_text(), "a text");
    return json.text();
  }
  std::string text_or_number() const { return json.is_number() ? json.dump() : text(); }
  double number(double least, double most) const {
    must_be(json.is_number() && json.number() >= least && json.number() <= most,
            fmt::format("a number from {} to {}", least, most));
    return json.number();
  }
  template <typename Enum>
  Enum choice() const {
    const auto value = from_name<Enum>(ascii_lower(json.text()));
    must_be(value.has_value(), "one of " + join(all_names<Enum>(), ", "));
    return *value;
  }
  std::vector<Field> items() const {
    must_be(!given() || json.is_array(), "a list");
    std::vector<Field> fields;
    for (const auto& item : json.items()) fields.push_back({item, fmt::format("{}[{}]", name, fields.size())});
    return fields;
  }
  Strings texts() const {
    Strings result;
    for (const auto& item : items()) {
      if (std::string text = item.optional_text(); !trim(text).empty()) result.push_back(std::move(text));
    }
    return result;
  }
  void must_be_object(std::string_view fields) const {
    must_be(json.is_object(), fmt::format("an object with {}", fields));
  }
};

std::string clean(std::string_view text, size_t most_bytes) {
  return shorten(one_line(text::redact(text)), most_bytes);
}

Strings names_in(const Field& list) {
  Strings names;
  for (const auto& name : list.texts()) names.push_back(clean(name, longest_name));
  return names;
}

index::Importance read_importance(const Field& field) {
  if (field.json.is_number()) return {.score = static_cast<int>(field.number(1, 10))};
  field.must_be_object("score and factors");
  index::Importance importance{.score = static_cast<int>(field["score"].number(1, 10))};
  const Field factors = field["factors"];
  factors.must_be(!factors.given() || factors.json.is_object(), R"(an object such as {"root_cause": true})");
  for (const auto& [name, value] : factors.json.fields()) {
    importance.factors.set(clean(name, longest_name), value.is_bool() || value.is_number()
                                                          ? value
                                                          : clean(value.text(value.dump()), longest_name));
  }
  return importance;
}

index::Section read_section(const Field& field) {
  field.must_be_object("id and title");
  return {clean(field["id"].text_or_number(), longest_name), clean(field["title"].optional_text(), longest_thesis),
          names_in(field["concepts"]), field.json["first_line"].integer(), field.json["last_line"].integer()};
}

index::Candidate read_memory_input(const Json& json, std::string_view name) {
  const Field field{json, std::string(name)};
  field.must_be_object("category, key, value, confidence and quote");
  index::Candidate candidate{
      .category = field["category"].choice<index::Category>(),
      .key = field["key"].optional_text(),
      .value = field["value"].text(),
      .scope = field["scope"].given() ? field["scope"].choice<index::Scope>() : index::Scope::project,
      .evidence = {.quote = field["quote"].text(),
                   .confidence = field["confidence"].number(0, 1),
                   .supersedes = field["supersedes"].texts()},
      .paths = field["paths"].texts()};
  candidate.evidence.grade = candidate.evidence.confidence >= 0.7 ? index::Grade::sure : index::Grade::likely;
  field["value"].must_be(candidate.value.size() <= text::longest_value,
                         fmt::format("at most {} bytes long", text::longest_value));
  field["value"].must_be(!text::publishable_value(candidate.value).empty(), "a sentence that can be published");
  return candidate;
}

}  // namespace

EntryInput read_entry_input(const Json& json) {
  Field{json, "the entry"}.must_be_object("source, thesis and memories");
  const Field root{json, ""};
  EntryInput input{.entry = {.source = std::string(trim(root["source"].text())),
                             .slug = clean(root["slug"].optional_text(), longest_name),
                             .locale = clean(root["locale"].optional_text(), longest_name),
                             .thesis = clean(root["thesis"].text(), longest_thesis),
                             .concepts = names_in(root["concepts_covered"])},
                   .has_importance = root["importance"].given()};
  index::Entry& entry = input.entry;
  input.has_locale = !entry.locale.empty();
  if (input.has_importance) entry.importance = read_importance(root["importance"]);
  for (const auto& point : root["data_points"].items()) {
    point.must_be_object("name and value");
    entry.data_points.push_back(
        {clean(point["name"].text(), longest_name), clean(point["value"].text_or_number(), longest_thesis)});
  }
  for (const auto& section : root["sections"].items()) entry.sections.push_back(read_section(section));
  for (const auto& memory : root["memories"].items())
    entry.memories.push_back(read_memory_input(memory.json, memory.name));
  // A misspelt list would otherwise pass for "nothing to keep", and the source would not come up again.
  for (const auto* slip : {"memory", "memorys", "facts", "candidates"}) {
    if (root[slip].given()) fail("{} is not a field: the list is called memories", slip);
  }
  return input;
}

std::string_view example_entry() {
  return R"({"source": "claude:7f3a", "slug": "checkout-latency",
 "thesis": "Checkout was slow because each request opened its own connection",
 "concepts_covered": ["connection pooling", "PostgreSQL"],
 "memories": [{"category": "tools", "key": "package manager", "value": "Use pnpm, never npm.", "scope": "project",
               "confidence": 0.9, "quote": "always use pnpm here, never npm", "supersedes": []}]})";
}

}  // namespace cm::reading
