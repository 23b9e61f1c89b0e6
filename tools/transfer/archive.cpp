#include "tools/transfer/archive.h"

#include "base/error.h"
#include "index/format_1.h"

namespace cm::transfer {
namespace {

// Each record lists its fields once, in a function that a Writer or a Reader is passed through.
struct Writer {
  Json json;

  template <typename Value>
  void operator()(std::string_view name, const Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      json.set(name, name_of(value));
    } else if constexpr (std::is_same_v<Value, Path>) {
      json.set(name, value.native());
    } else {
      json.set(name, value);
    }
  }
};

struct Reader {
  Json json;

  template <typename Value>
  void operator()(std::string_view name, Value& value) const {
    const Json field = json[name];
    const auto require = [&](bool right, std::string_view kind) {
      if (!right) fail("\"{}\" must be {}", name, kind);
    };
    if constexpr (std::is_enum_v<Value>) {
      require(from_name<Value>(field.text()).has_value(), "one of " + join(all_names<Value>(), ", "));
      value = from_name<Value>(field.text()).value_or(Value{});
    } else if constexpr (std::is_same_v<Value, bool>) {
      value = field.boolean();
    } else if constexpr (std::is_arithmetic_v<Value>) {
      require(field.is_number(), "a number");
      value = std::is_integral_v<Value> ? static_cast<Value>(field.integer()) : static_cast<Value>(field.number());
    } else if constexpr (std::is_same_v<Value, Strings>) {
      value = field.texts();
    } else if constexpr (std::is_same_v<Value, Json>) {
      value = field;
    } else {
      require(field.is_text(), "a text");
      value = field.text();
    }
  }
};

void source_fields(auto&& field, auto& source) {
  field("id", source.id);
  field("kind", source.kind);
  field("project", source.project);
  field("file", source.file);
  field("parent", source.parent);
  field("cwd", source.cwd);
  field("branch", source.branch);
  field("title", source.title);
  field("started", source.started);
  field("ended", source.ended);
  field("size", source.stamp.size);
  field("modified_ns", source.stamp.modified_ns);
  field("cursor", source.cursor);
  field("hidden", source.hidden);
  field("extractor", source.extractor);
  field("dreamt_to", source.dreamt_to);
}

void turn_fields(auto&& field, auto& turn) {
  field("id", turn.id);
  field("source", turn.source);
  field("fingerprint", turn.fingerprint);
  field("kind", turn.kind);
  field("origin", turn.origin);
  field("outcome", turn.outcome);
  field("line", turn.line);
  field("time", turn.time);
  field("text", turn.text);
  field("detail", turn.detail);
}

void memory_fields(auto&& field, auto& memory) {
  field("id", memory.id);
  field("project", memory.project);
  field("scope", memory.scope);
  field("category", memory.category);
  field("key", memory.key);
  field("value", memory.value);
  field("heading", memory.heading);
  field("verbatim", memory.verbatim);
  field("paths", memory.paths);
}

void evidence_fields(auto&& field, auto& evidence) {
  field("source", evidence.source);
  field("origin", evidence.origin);
  field("file", evidence.file);
  field("line", evidence.line);
  field("quote", evidence.quote);
  field("time", evidence.time);
  field("turn", evidence.turn);
}

// Format 1 has none of these.
void grade_fields(auto&& field, auto& sighting) {
  field("grade", sighting.grade);
  field("confidence", sighting.confidence);
  field("doubt", sighting.doubt);
  field("supersedes", sighting.supersedes);
  field("contradicts", sighting.contradicts);
}

void decision_fields(auto&& field, auto& decision) {
  field("deed", decision.deed);
  field("time", decision.time);
  field("detail", decision.detail);
  field("beside", decision.beside);
}

void idea_fields(auto&& field, auto& idea) {
  field("id", idea.id);
  field("project", idea.project);
  field("title", idea.title);
  field("angle", idea.angle);
  field("status", idea.status);
  field("added", idea.added);
}

void routine_fields(auto&& field, auto& routine) {
  field("project", routine.project);
  field("name", routine.name);
  field("text", routine.text);
}

Writer writer_of(const char* type) {
  return {Json::object({{"type", type}})};
}

}  // namespace

Json archived(const index::Project& project) {
  return Json::object(
      {{"type", "project"}, {"id", project.id}, {"root", project.root.native()}, {"remote", project.remote}});
}

Json archived(const index::Source& source) {
  Writer writer = writer_of("source");
  source_fields(writer, source);
  return writer.json;
}

Json archived(const index::Turn& turn) {
  Writer writer = writer_of("turn");
  turn_fields(writer, turn);
  return writer.json;
}

Json archived(const ArchivedMemory& record) {
  Writer writer = writer_of("memory");
  memory_fields(writer, record.memory);
  writer.json.set("status", name_of(record.memory.status()));  // for people: an import works it out again
  writer.json.set("decisions", Json::array_of(record.decisions, [](const index::Decision& decision) {
                    Writer piece{Json::object()};
                    decision_fields(piece, decision);
                    return piece.json;
                  }));
  return writer.json.set("evidence", Json::array_of(record.evidence, [](const index::Evidence& evidence) {
                           Writer piece{Json::object()};
                           evidence_fields(piece, evidence);
                           grade_fields(piece, evidence);
                           return piece.json;
                         }));
}

Json archived(const index::Idea& idea) {
  Writer writer = writer_of("idea");
  idea_fields(writer, idea);
  return writer.json;
}

Json archived(const index::Routine& routine) {
  Writer writer = writer_of("routine");
  routine_fields(writer, routine);
  return writer.json.set("evidence", Json::array_of(routine.evidence, [](const index::Evidence& evidence) {
                           Writer piece{Json::object()};
                           evidence_fields(piece, evidence);
                           return piece.json;
                         }));
}

index::Source source_from_archive(const Json& json) {
  index::Source source;
  source_fields(Reader{json}, source);
  return source;
}

index::Turn turn_from_archive(const Json& json) {
  index::Turn turn;
  turn_fields(Reader{json}, turn);
  return turn;
}

ArchivedMemory memory_from_archive(const Json& json, std::int64_t format) {
  ArchivedMemory record;
  memory_fields(Reader{json}, record.memory);
  for (const Json& piece : json["evidence"].items()) {
    evidence_fields(Reader{piece}, record.evidence.emplace_back());
    if (format > 1) grade_fields(Reader{piece}, record.evidence.back());
  }
  for (const Json& piece : json["decisions"].items()) decision_fields(Reader{piece}, record.decisions.emplace_back());
  if (format == 1) record.decisions = index::translate_format_1(json, record.evidence);
  return record;
}

index::Idea idea_from_archive(const Json& json) {
  index::Idea idea;
  idea_fields(Reader{json}, idea);
  return idea;
}

index::Routine routine_from_archive(const Json& json) {
  index::Routine routine;
  routine_fields(Reader{json}, routine);
  for (const Json& piece : json["evidence"].items()) evidence_fields(Reader{piece}, routine.evidence.emplace_back());
  return routine;
}

}  // namespace cm::transfer
