// One line of a transcript, parsed. Only record.cpp includes simdjson, whose header costs seconds.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cm::agents {

// A view of a JSON value, valid until its parser parses again. What is missing or of another type reads as empty.
class Field {
 public:
  Field() = default;

  Field operator[](std::string_view key) const;
  std::vector<Field> items() const;
  std::vector<std::pair<std::string_view, Field>> fields() const;

  bool exists() const { return handle_[0] != 0; }
  bool is_text() const;
  bool is_true() const;
  std::string_view text() const;
  std::optional<std::int64_t> integer() const;
  // A string, or the `text` of each block of an array, a line each.
  std::string all_text() const;

 private:
  friend struct FieldAccess;
  std::array<std::uintptr_t, 2> handle_{};
};

class RecordParser {
 public:
  // How many readable bytes must follow the text given to parse_padded.
  static constexpr size_t padding = 64;

  RecordParser();
  RecordParser(const RecordParser&) = delete;
  RecordParser& operator=(const RecordParser&) = delete;
  ~RecordParser();

  // Both give a field that does not exist unless the text is one JSON object.
  Field parse_padded(std::string_view text);
  Field parse(std::string_view text);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cm::agents
