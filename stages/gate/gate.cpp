#include "stages/gate/gate.h"

#include <cmath>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "agents/instructions.h"
#include "index/memories.h"
#include "index/record_json.h"
#include "stages/gate/collection.h"
#include "text/block.h"

namespace cm::gate {
namespace {

// A text without its markup and punctuation, which publishing may have changed.
std::string bare_words(std::string_view text) {
  std::string bare;
  for (const auto& word : text::words_of(text)) bare += word.text + " ";
  return bare;
}

// What follows the "- **key**: " of a published line.
std::string_view without_key(std::string_view line) {
  const size_t end = line.find("**: ");
  return end == std::string_view::npos ? line : line.substr(end + 4);
}

MatchKind kind_of(index::Status status) {
  if (status == index::Status::active) return MatchKind::memory;
  return status == index::Status::pending ? MatchKind::pool_dup : MatchKind::forgotten;
}

}  // namespace

struct Gate::State {
  std::shared_ptr<const ClaimReader> reader;
  Collection instructions{*reader, Against::instruction};
  Collection memories{*reader, Against::memory};
  std::unordered_map<std::string, size_t> number_of;  // by memory id

  explicit State(const index::Vocabulary& vocabulary) : reader(ClaimReader::shared(vocabulary)) {}

  void add_instructions(const std::vector<agents::InstructionFile>& files, const std::vector<index::Memory>& stored) {
    std::unordered_set<std::string> known;
    for (const auto& file : files) {
      std::set<std::int64_t> ours;
      const auto lines = split_lines(file.content);
      const auto in_block = text::block_lines(file.content);
      for (size_t index = 0; index < in_block.size(); ++index) {
        if (!in_block[index]) continue;
        const std::string_view line = lines[index];
        if (known.empty()) known = wordings_of(stored);
        if (known.contains(bare_words(line)) || known.contains(bare_words(without_key(line))))
          ours.insert(static_cast<std::int64_t>(index + 1));
      }
      instructions.add_file(file.file, text::statements_of(file.content),
                            [&](const text::Statement& statement) { return ours.contains(statement.line); });
    }
  }

  static std::unordered_set<std::string> wordings_of(const std::vector<index::Memory>& stored) {
    std::unordered_set<std::string> wordings;
    for (const auto& memory : stored) {
      wordings.insert(bare_words(memory.value));
      if (!memory.verbatim.empty()) wordings.insert(bare_words(memory.verbatim));
    }
    return wordings;
  }
};

Gate::Gate(index::Store& store, const index::Vocabulary& vocabulary, const index::Location& location,
           const Strings& arriving)
    : state_(std::make_unique<State>(vocabulary)) {
  const auto meaning = embeddings::Meaning::open(store, location.project.id);
  state_->instructions.consult(meaning);
  state_->memories.consult(meaning);
  auto stored = index::list_memories(store.db(), location.project.id);
  for (auto& memory : index::global_memories(store.db())) {
    if (memory.project != location.project.id) stored.push_back(std::move(memory));
  }
  for (const auto& memory : stored) note(memory);
  for (const auto& value : arriving) stored.push_back({.value = value});
  state_->add_instructions(agents::instruction_files(store, location), stored);
}

Gate::~Gate() = default;

Judgement Gate::check(std::string_view statement, const Ignoring& ignoring) {
  const Claim candidate = state_->reader->read(statement);
  auto matches = state_->instructions.matches(candidate, ignoring);
  for (auto& match : state_->memories.matches(candidate, ignoring)) matches.push_back(std::move(match));
  return judgement_of(std::move(matches));
}

Judgement Gate::check_instructions(std::string_view statement, const Ignoring& ignoring) {
  return judgement_of(state_->instructions.matches(state_->reader->read(statement), ignoring));
}

void Gate::note(const index::Memory& memory) {
  const auto [number, is_new] = state_->number_of.try_emplace(memory.id);
  if (!is_new) state_->memories.remove(number->second);
  number->second = state_->memories.add({.match = {.kind = kind_of(memory.status),
                                                   .text = memory.value,
                                                   .id = memory.id,
                                                   .is_tombstone = memory.status == index::Status::forgotten},
                                         .lead = memory.key});
}

Json to_json(const Match& match) {
  return Json::object({{"kind", name_of(match.kind)},
                       {"relation", name_of(match.relation)},
                       {"similarity", std::round(match.similarity * 1000) / 1000},
                       {"text", match.text},
                       {"file", index::text_or_null(match.file.native())},
                       {"line", match.line > 0 ? Json(match.line) : Json()},
                       {"slug", index::text_or_null(match.slug)},
                       {"section", index::text_or_null(match.section)},
                       {"id", index::text_or_null(match.id)},
                       {"why", index::text_or_null(match.why)}});
}

Json to_json(const Judgement& judgement) {
  return Json::object(
      {{"allow", judgement.allows()},
       {"verdict", name_of(judgement.verdict)},
       {"conflicts", Json::array_of(judgement.matches, [](const Match& match) { return to_json(match); })}});
}

}  // namespace cm::gate
