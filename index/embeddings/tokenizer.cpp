#include "index/embeddings/tokenizer.h"

#include <simdjson.h>

#include <algorithm>
#include <variant>

#include "base/error.h"
#include "base/json.h"
#include "base/lists.h"
#include "base/strings.h"
#include "index/embeddings/pieces.h"

namespace cm::embeddings {
namespace {

// No token is longer on average, so the rest of a longer text would be cut anyway.
constexpr size_t most_bytes_a_token = 64;
constexpr double unknown_penalty = 10;

std::string from_base64(std::string_view text) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  std::uint32_t bits = 0;
  std::uint32_t held = 0;
  for (const char digit : text.substr(0, text.find('='))) {
    bits = bits << 6U | static_cast<std::uint32_t>(digits.find(digit) % digits.size());
    held += 6;
    if (held < 8) continue;
    held -= 8;
    bytes += static_cast<char>(bits >> held);
  }
  return bytes;
}

// One step, or each of a Sequence.
std::vector<Json> steps_of(const Json& stage, std::string_view list) {
  if (stage.is_null()) return {};
  return stage["type"].text() == "Sequence" ? stage[list].items() : std::vector{stage};
}

bool has_only(const std::vector<Json>& steps, const Strings& types) {
  return !steps.empty() &&
         std::ranges::all_of(steps, [&](const Json& step) { return contains(types, step["type"].text()); });
}

}  // namespace

struct Tokenizer::State {
  simdjson::dom::document document;
  Pieces pieces;
  std::variant<WordPiece, Unigram> model;
  std::vector<std::pair<std::string, std::int32_t>> added;  // found in the text as they are written
  std::int32_t start = 0;
  std::int32_t end = 0;

  // The vocabulary is megabytes and stays with simdjson. The rest is small.
  Json part(std::string_view name) const {
    simdjson::dom::element element;
    if (document.root()[name].get(element) != simdjson::SUCCESS) return {};
    return Json::parse(simdjson::minify(element), name);
  }

  void add_piece(std::string_view piece, std::int64_t id) {
    pieces.ids.insert_or_assign(piece, static_cast<std::int32_t>(id));
    pieces.longest = std::max(pieces.longest, piece.size());
  }

  void read_word_piece(simdjson::dom::element json, const Json& normaliser) {
    const simdjson::dom::object vocabulary = json["vocab"];
    pieces.ids.reserve(vocabulary.size());
    for (const auto& [piece, id] : vocabulary) add_piece(piece, id);
    pieces.unknown = pieces.ids.at(json["unk_token"].get_string().value());
    const bool lowers = normaliser["lowercase"].boolean(true);
    model = WordPiece{normaliser["clean_text"].boolean(true),
                      normaliser["handle_chinese_chars"].boolean(true),
                      normaliser["strip_accents"].boolean(lowers),
                      lowers,
                      std::string(json["continuing_subword_prefix"].get_string().value()),
                      json["max_input_chars_per_word"].get_uint64().value()};
  }

  void read_unigram(simdjson::dom::element json, const Json& normaliser) {
    Unigram unigram{.character_map = from_base64(normaliser["precompiled_charsmap"].text())};
    const simdjson::dom::array vocabulary = json["vocab"];
    pieces.ids.reserve(vocabulary.size());
    for (const simdjson::dom::element row : vocabulary) {
      add_piece(row.at(0), std::ssize(unigram.scores));
      unigram.scores.push_back(row.at(1));
      unigram.unknown_score = std::min(unigram.unknown_score, unigram.scores.back() - unknown_penalty);
    }
    pieces.unknown = static_cast<std::int32_t>(json["unk_id"].get_int64().value());
    model = std::move(unigram);
  }

  void read_model() {
    const simdjson::dom::element json = document.root()["model"];
    const auto normalisers = steps_of(part("normalizer"), "normalizers");
    const auto splitters = steps_of(part("pre_tokenizer"), "pretokenizers");
    if (has_only(normalisers, {"BertNormalizer"}) && has_only(splitters, {"BertPreTokenizer"})) {
      read_word_piece(json, normalisers.front());
    } else if (has_only(normalisers, {"Precompiled", "Replace", "Strip"}) &&
               has_only(splitters, {"WhitespaceSplit", "Metaspace"})) {
      read_unigram(json, normalisers.front());
    } else {
      fail("cm reads the tokenizers of BERT (WordPiece) and XLM-RoBERTa (Unigram), and this is neither");
    }
    if (pieces.longest == 0) fail("its vocabulary is empty");
  }

  void read_marks() {
    for (const auto& token : part("added_tokens").items()) {
      if (!token["content"].text().empty()) added.emplace_back(token["content"].text(), token["id"].integer());
    }
    const Json marks = part("post_processor");
    const auto pattern = marks["single"].items();
    const auto id_of = [&](const Json& step) {
      return marks["special_tokens"][step["SpecialToken"]["id"].text()]["ids"];
    };
    const auto starts = (pattern.size() == 3 ? id_of(pattern.front()) : marks["cls"]).items();
    const auto ends = (pattern.size() == 3 ? id_of(pattern.back()) : marks["sep"]).items();
    if (starts.empty() || ends.empty()) fail("it does not mark the start and the end of a text");
    start = static_cast<std::int32_t>(starts.back().integer());
    end = static_cast<std::int32_t>(ends.back().integer());
  }

  // Adds the text's tokens and the end mark, to `most` in all.
  void append(std::string_view text, size_t most, TokenIds& ids) const {
    text = text.substr(0, most * most_bytes_a_token);
    while (!text.empty() && ids.size() < most) {
      size_t plain = text.size();
      auto found = added.end();
      for (auto token = added.begin(); token != added.end(); ++token) {
        if (const size_t at = text.find(token->first); at < plain) std::tie(plain, found) = std::pair(at, token);
      }
      std::visit([&](const auto& kind) { kind.cut(text.substr(0, plain), pieces, ids); }, model);
      if (found == added.end()) break;
      ids.push_back(found->second);
      text.remove_prefix(plain + found->first.size());
    }
    keep_first(ids, most - 1);
    ids.push_back(end);
  }
};

Tokenizer::Tokenizer(const Path& file) : state_(std::make_unique<State>()) {
  const std::string content = read_file(file);
  try {
    simdjson::dom::parser parser;
    parser.parse_into_document(state_->document, content).value();
    state_->read_model();
    state_->read_marks();
  } catch (const std::exception& error) {
    fail("cannot use {}: {}", file.string(), error.what());
  }
}

Tokenizer::~Tokenizer() = default;

Tokens Tokenizer::encode(std::string_view text, size_t most) const {
  Tokens tokens{{state_->start}};
  state_->append(text, most, tokens.ids);
  return tokens;
}

}  // namespace cm::embeddings
