#include "stages/model/reply_json.h"

#include "base/strings.h"
#include "base/unicode.h"

namespace cm::model {
namespace {

constexpr int deepest_nesting = 32;

// Tells the start of JSON from a bracket in prose.
bool opens_json(std::string_view text) {
  const std::string_view inside = trim(text.substr(1));
  if (text.front() == '{') return inside.starts_with('"') || inside.starts_with('}');
  return inside.starts_with('{') || inside.starts_with(']');
}

}  // namespace

std::optional<Json> find_json(std::string_view reply) {
  constexpr std::string_view end_of_thought = "</think>";
  const std::string valid = to_valid_utf8(reply);
  std::string_view rest = trim(without_bom(valid));
  if (const size_t end = rest.find(end_of_thought); end != std::string_view::npos && !opens_json(rest)) {
    rest.remove_prefix(end + end_of_thought.size());
  }
  std::string_view longest;
  for (size_t start = rest.find_first_of("{["); start != std::string_view::npos; start = rest.find_first_of("{[")) {
    rest.remove_prefix(start);
    if (!opens_json(rest)) {
      rest.remove_prefix(1);
      continue;
    }
    JsonEnd end;
    const size_t length = end.find_in(rest);
    if (length == 0 || end.deepest() > deepest_nesting) return std::nullopt;
    if (length > longest.size()) longest = rest.substr(0, length);
    rest.remove_prefix(length);
  }
  return Json::try_parse(longest);
}

}  // namespace cm::model
