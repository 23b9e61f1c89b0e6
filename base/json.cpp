#include "base/json.h"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/error.h"

namespace cm {
namespace {

// Copying and printing recurse, so depth is bounded where text comes in.
constexpr int max_depth = 256;

}  // namespace

Json::Json(bool value) : Json(owning(value)) {}
Json::Json(double value) : Json(owning(value)) {}
Json::Json(std::int64_t value) : Json(owning(value)) {}
Json::Json(std::string_view value) : Json(owning(value)) {}

Json Json::owning(Value value) {
  Json json;
  json.value_ = std::make_shared<Value>(std::move(value));
  return json;
}

Json Json::view_of(const Value& part) const {
  Json json;
  json.value_ = std::shared_ptr<Value>(value_, const_cast<Value*>(&part));
  return json;
}

const Json::Value& Json::value() const {
  static const Value null;
  return value_ ? *value_ : null;
}

Json::Value& Json::own_value() {
  if (value_.use_count() != 1) value_ = std::make_shared<Value>(value());
  return *value_;
}

Json Json::object(std::initializer_list<std::pair<std::string_view, Json>> fields) {
  Json json = owning(Value::object());
  for (const auto& [key, field] : fields) json.set(key, field);
  return json;
}

Json Json::array(std::initializer_list<Json> items) {
  Json json = owning(Value::array());
  for (const auto& item : items) json.push(item);
  return json;
}

Json Json::parse(std::string_view text, std::string_view name) {
  const auto bound_depth = [&](int depth, Value::parse_event_t /*event*/, Value& /*parsed*/) {
    if (depth > max_depth) fail("{}: JSON is nested more than {} deep", name, max_depth);
    return true;
  };
  try {
    // Parsing with a callback is much slower.
    const bool is_shallow = std::ranges::count(text, '[') + std::ranges::count(text, '{') <= max_depth;
    return owning(is_shallow ? Value::parse(text) : Value::parse(text, bound_depth));
  } catch (const Value::exception& error) {
    const std::string_view message = error.what();
    fail("{}: invalid JSON: {}", name, message.substr(message.find(']') + 2, 200));
  }
}

std::optional<Json> Json::try_parse(std::string_view text) {
  try {
    return parse(text, {});
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::string Json::dump(int indent) const {
  return value().dump(indent, ' ', false, Value::error_handler_t::replace);
}

bool Json::is_null() const {
  return value().is_null();
}

bool Json::is_bool() const {
  return value().is_boolean();
}

bool Json::is_number() const {
  return value().is_number();
}

bool Json::is_text() const {
  return value().is_string();
}

bool Json::is_array() const {
  return value().is_array();
}

bool Json::is_object() const {
  return value().is_object();
}

bool Json::boolean(bool fallback) const {
  return is_bool() ? value().get<bool>() : fallback;
}

double Json::number(double fallback) const {
  return is_number() ? value().get<double>() : fallback;
}

std::int64_t Json::integer(std::int64_t fallback) const {
  constexpr double largest = 9e18;
  if (value().is_number_float()) return static_cast<std::int64_t>(std::clamp(number(), -largest, largest));
  return is_number() ? value().get<std::int64_t>() : fallback;
}

std::string Json::text(std::string_view fallback) const {
  return is_text() ? value().get<std::string>() : std::string(fallback);
}

std::vector<std::string> Json::texts() const {
  std::vector<std::string> texts;
  for (const auto& item : items()) {
    if (item.is_text()) texts.push_back(item.text());
  }
  return texts;
}

Json Json::operator[](std::string_view key) const {
  const auto found = value().find(std::string(key));
  return found == value().end() ? Json() : view_of(*found);
}

std::vector<Json> Json::items() const {
  std::vector<Json> items;
  if (!is_array()) return items;
  for (const auto& item : value()) items.push_back(view_of(item));
  return items;
}

std::vector<std::pair<std::string, Json>> Json::fields() const {
  std::vector<std::pair<std::string, Json>> fields;
  if (!is_object()) return fields;
  for (const auto& field : value().items()) fields.emplace_back(field.key(), view_of(field.value()));
  return fields;
}

Json& Json::set(std::string_view key, const Json& value) {
  Value copy = value.value();
  own_value()[std::string(key)] = std::move(copy);
  return *this;
}

Json& Json::erase(std::string_view key) {
  if (is_object()) own_value().erase(std::string(key));
  return *this;
}

Json& Json::push(const Json& value) {
  Value copy = value.value();
  own_value().push_back(std::move(copy));
  return *this;
}

bool Json::operator==(const Json& other) const {
  return value() == other.value();
}

size_t JsonEnd::find_in(std::string_view bytes) {
  for (size_t at = 0; at < bytes.size(); ++at) {
    const char c = bytes[at];
    if (std::exchange(escaped_, false)) continue;
    if (quoted_) {
      escaped_ = c == '\\';
      quoted_ = c != '"';
      if (!quoted_ && depth_ == 0) return at + 1;
      continue;
    }
    quoted_ = c == '"';
    if (c == '{' || c == '[') deepest_ = std::max(deepest_, ++depth_);
    if ((c == '}' || c == ']') && --depth_ == 0) return at + 1;
  }
  return 0;
}

}  // namespace cm
