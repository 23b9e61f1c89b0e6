#include "tools/mcp/schema.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/strings.h"
#include "base/unicode.h"

namespace cm::mcp {
namespace {

bool has_type(const Json& value, const Json& schema) {
  const std::string type = schema["type"].text();
  if (type == "string") return value.is_text();
  if (type == "object") return value.is_object();
  if (type == "boolean") return value.is_bool();
  if (type == "integer") return value.is_number() && std::floor(value.number()) == value.number();
  return value.is_array() &&
         std::ranges::all_of(value.items(), [&](const Json& item) { return has_type(item, schema["items"]); });
}

std::int64_t characters_in(std::string_view text) {
  std::int64_t count = 0;
  for (; !text.empty(); take_code_point(text)) ++count;
  return count;
}

void check_value(const std::string& name, const Json& value, const Json& schema) {
  if (!has_type(value, schema)) {
    const std::string items = schema["items"]["type"].text();
    fail("`{}` must be of type {}{}", name, schema["type"].text(), items.empty() ? "" : " of " + items);
  }
  if (const Strings choices = schema["enum"].texts(); !choices.empty() && !contains(choices, value.text())) {
    fail("`{}` must be one of {}", name, join(choices, ", "));
  }
  if (value.is_number() &&
      (value.number() < schema["minimum"].number() || value.number() > schema["maximum"].number())) {
    fail("`{}` must be from {} to {}", name, schema["minimum"].integer(), schema["maximum"].integer());
  }
  if (schema["maxLength"].is_number() && characters_in(value.text()) > schema["maxLength"].integer()) {
    fail("`{}` may have {} characters", name, schema["maxLength"].integer());
  }
}

}  // namespace

void check_arguments(const Json& arguments, const Json& schema) {
  if (!arguments.is_null() && !arguments.is_object()) fail("the arguments must be an object");
  Strings known;
  for (const auto& [name, property] : schema["properties"].fields()) known.push_back(name);
  for (const auto& [name, value] : arguments.fields()) {
    if (!contains(known, name)) fail("there is no argument `{}`; there are {}", name, join(known, ", "));
    if (!value.is_null()) check_value(name, value, schema["properties"][name]);
  }
  for (const auto& name : schema["required"].texts()) {
    if (arguments[name].is_null()) fail("`{}` is required", name);
  }
}

}  // namespace cm::mcp
