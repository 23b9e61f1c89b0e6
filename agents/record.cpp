#include "agents/record.h"

#include <simdjson.h>

#include <bit>
#include <charconv>

namespace cm::agents {

using Element = simdjson::dom::element;

struct FieldAccess {
  static Field wrap(Element element) {
    Field field;
    field.handle_ = std::bit_cast<decltype(field.handle_)>(element);
    return field;
  }
  template <typename Value>
  static bool get(const Field& field, Value& value) {
    return field.exists() && std::bit_cast<Element>(field.handle_).get(value) == simdjson::SUCCESS;
  }
};

namespace {

static_assert(RecordParser::padding >= simdjson::SIMDJSON_PADDING);

// A parser keeps its memory for the next line, unless a line was longer than this.
constexpr size_t kept_capacity = size_t{1} << 20U;
// Each value costs up to 20 bytes to parse, however short it is.
constexpr std::ptrdiff_t max_values = 2'000'000;

bool has_too_many_values(std::string_view text) {
  if (text.size() < max_values) return false;
  std::ptrdiff_t values = 0;
  bool in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    if (byte == '"') in_string = !in_string;
    if (in_string) {
      at += static_cast<size_t>(byte == '\\');
    } else {
      values += static_cast<int>(byte != ' ' && (byte < '0' || byte > '9') && (byte < 'a' || byte > 'z'));
    }
  }
  return values > max_values;
}

// The top six bits of the \uXXXX escape at `at`, or 0.
unsigned escape_range(std::string_view text, size_t at) {
  unsigned unit = 0;
  if (at + 6 > text.size() || text.substr(at, 2) != "\\u") return 0;
  std::from_chars(text.data() + at + 2, text.data() + at + 6, unit, 16);
  return unit & 0xFC00U;
}

// JavaScript writes half a surrogate pair wherever it cuts a string inside an emoji.
std::string without_lone_surrogates(std::string_view text) {
  std::string mended(text);
  for (size_t at = text.find('\\'); at != std::string_view::npos; at = text.find('\\', at + 2)) {
    const unsigned range = escape_range(text, at);
    if (range == 0xD800 && escape_range(text, at + 6) == 0xDC00) {
      at += 6;
    } else if (range == 0xD800 || range == 0xDC00) {
      mended.replace(at + 2, 4, "FFFD");
    }
  }
  return mended;
}

}  // namespace

Field Field::operator[](std::string_view key) const {
  simdjson::dom::object object;
  Element value;
  if (!FieldAccess::get(*this, object) || object.at_key(key).get(value) != simdjson::SUCCESS) return {};
  return value.is_null() ? Field() : FieldAccess::wrap(value);
}

std::vector<Field> Field::items() const {
  std::vector<Field> result;
  if (simdjson::dom::array array; FieldAccess::get(*this, array)) {
    for (const Element item : array) result.push_back(FieldAccess::wrap(item));
  }
  return result;
}

std::vector<std::pair<std::string_view, Field>> Field::fields() const {
  std::vector<std::pair<std::string_view, Field>> result;
  if (simdjson::dom::object object; FieldAccess::get(*this, object)) {
    for (const auto [key, value] : object) result.emplace_back(key, FieldAccess::wrap(value));
  }
  return result;
}

bool Field::is_text() const {
  std::string_view value;
  return FieldAccess::get(*this, value);
}

bool Field::is_true() const {
  bool value = false;
  return FieldAccess::get(*this, value) && value;
}

std::string_view Field::text() const {
  std::string_view value;
  return FieldAccess::get(*this, value) ? value : std::string_view();
}

std::optional<std::int64_t> Field::integer() const {
  std::int64_t value = 0;
  return FieldAccess::get(*this, value) ? std::optional(value) : std::nullopt;
}

std::string Field::all_text() const {
  std::string result(text());
  for (const Field& block : items()) {
    const std::string_view part = block.is_text() ? block.text() : block["text"].text();
    if (!result.empty() && !part.empty()) result += '\n';
    result += part;
  }
  return result;
}

struct RecordParser::State {
  simdjson::dom::parser parser;
};

RecordParser::RecordParser() : state_(std::make_unique<State>()) {}
RecordParser::~RecordParser() = default;

Field RecordParser::parse_padded(std::string_view text) {
  if (state_->parser.capacity() > kept_capacity) state_ = std::make_unique<State>();
  if (has_too_many_values(text)) return {};
  Element root;
  auto error = state_->parser.parse(text.data(), text.size(), false).get(root);
  if (error == simdjson::STRING_ERROR) error = state_->parser.parse(without_lone_surrogates(text)).get(root);
  return error == simdjson::SUCCESS && root.is_object() ? FieldAccess::wrap(root) : Field();
}

Field RecordParser::parse(std::string_view text) {
  std::string padded(text);
  padded.append(padding, ' ');
  return parse_padded(std::string_view(padded).substr(0, text.size()));
}

}  // namespace cm::agents
