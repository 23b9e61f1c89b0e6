#include "stages/model/prompts.h"

#include "base/error.h"
#include "base/files.h"
#include "base/resources.h"
#include "index/privacy.h"

namespace cm::model {

std::string prompt_text(std::string_view name) {
  const Strings names = prompt_names();
  if (!contains(names, name)) fail("there is no prompt \"{}\"; there are {}", name, join(names, ", "));
  const std::string text = replace_all(without_bom(overridable_resource(fmt::format("prompts/{}.md", name))),
                                       "{{memories}}", overridable_resource("prompts/memories.md"));
  return text.starts_with(index::own_run_marker) ? text : fmt::format("{}\n{}", index::own_run_marker, text);
}

Strings prompt_names() {
  Strings names;
  for (const auto& resource : resources_in("prompts/")) names.push_back(Path(resource.name).stem());
  return names;
}

Json object_schema(std::initializer_list<std::pair<std::string_view, Json>> properties) {
  return Json::object({{"type", "object"},
                       {"properties", Json::object(properties)},
                       {"required", Json::array_of(properties, [](const auto& field) { return Json(field.first); })},
                       {"additionalProperties", false}});
}

Json list_schema(const Json& items) {
  return plain_schema("array").set("items", items);
}

Json plain_schema(std::string_view type) {
  return Json::object({{"type", type}});
}

Json choice_schema(const Strings& choices) {
  return plain_schema("string").set("enum", choices);
}

}  // namespace cm::model
