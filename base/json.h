// A JSON value over nlohmann/json, whose header costs seconds in every file that includes it. Only json.cpp does.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cm {

// Copies are cheap and independent. Objects keep their keys in order. Reading what is not there, or is of another
// type, gives null, an empty range or the fallback, so that `json["a"]["b"].text()` needs no checks.
class Json {
 public:
  Json() = default;
  Json(bool value);
  Json(double value);
  Json(std::int64_t value);
  template <std::integral Integer>
  Json(Integer value) : Json(static_cast<std::int64_t>(value)) {}
  Json(std::string_view value);
  Json(const std::string& value) : Json(std::string_view(value)) {}
  Json(const char* value) : Json(std::string_view(value)) {}
  Json(const std::vector<std::string>& values) : Json(array_of(values, [](const auto& text) { return Json(text); })) {}

  static Json object(std::initializer_list<std::pair<std::string_view, Json>> fields = {});
  static Json array(std::initializer_list<Json> items = {});
  template <typename Range, typename Convert>
  static Json array_of(const Range& range, Convert convert) {
    Json result = array();
    for (const auto& item : range) result.push(convert(item));
    return result;
  }
  // Of records that have a to_json() in their namespace.
  template <typename Range>
  static Json array_of(const Range& range) {
    return array_of(range, [](const auto& item) { return to_json(item); });
  }

  // Accepts a BOM. Throws an Error that starts with `name` and gives the position.
  static Json parse(std::string_view text, std::string_view name);
  static std::optional<Json> try_parse(std::string_view text);
  // One line, unless `indent` is given. Invalid UTF-8 becomes U+FFFD.
  std::string dump(int indent = -1) const;

  bool is_null() const;
  bool is_bool() const;
  bool is_number() const;
  bool is_text() const;
  bool is_array() const;
  bool is_object() const;

  bool boolean(bool fallback = false) const;
  double number(double fallback = 0) const;
  std::int64_t integer(std::int64_t fallback = 0) const;
  std::string text(std::string_view fallback = {}) const;
  std::vector<std::string> texts() const;

  Json operator[](std::string_view key) const;
  std::vector<Json> items() const;
  std::vector<std::pair<std::string, Json>> fields() const;

  Json& set(std::string_view key, const Json& value);
  Json& erase(std::string_view key);
  Json& push(const Json& value);

  bool operator==(const Json& other) const;

 private:
  using Value = nlohmann::ordered_json;
  static Json owning(Value value);
  Json view_of(const Value& part) const;
  const Value& value() const;
  Value& own_value();

  std::shared_ptr<Value> value_;
};

// Finds where an object, a list or a string ends, by its brackets and quotes alone. The text may come in pieces.
class JsonEnd {
 public:
  // How many of these further bytes belong to it, or 0 if it goes on.
  size_t find_in(std::string_view bytes);
  int deepest() const { return deepest_; }

 private:
  int depth_ = 0;
  int deepest_ = 0;
  bool quoted_ = false;
  bool escaped_ = false;
};

}  // namespace cm
