#include "stages/gate/gate.h"

#include <cmath>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include <algorithm>
#include "agents/instructions.h"
#include "base/resources.h"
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

// The block's line that names the topic files is no rule.
bool points_to_topics(std::string_view line) {
  return !line.starts_with('-') && contains(line, index::topic_folder);
}

}  // namespace

struct Gate::State {
  std::shared_ptr<const ClaimReader> reader;
  Collection instructions{*reader, Against::instruction};
  Collection memories{*reader, Against::memory};
  std::vector<index::InstructionLine> lines;
  std::unordered_set<std::string> blocked;  // ids

  explicit State(const index::Vocabulary& vocabulary) : reader(ClaimReader::shared(vocabulary)) {}

  void add_instructions(const std::vector<agents::InstructionFile>& files, const std::vector<index::Memory>& stored) {
    std::unordered_set<std::string> known;
    for (const auto& file : files) {
      std::set<std::int64_t> ours;
      const auto written = split_lines(file.content);
      const auto in_block = text::block_lines(file.content);
      for (size_t index = 0; index < in_block.size(); ++index) {
        if (!in_block[index]) continue;
        const std::string_view line = written[index];
        if (known.empty()) known = wordings_of(stored);
        if (points_to_topics(line) || known.contains(bare_words(line)) || known.contains(bare_words(without_key(line))))
          ours.insert(static_cast<std::int64_t>(index + 1));
      }
      const auto statements = text::statements_of(file.content);
      const auto is_ours = [&](const text::Statement& statement) { return ours.contains(statement.line); };
      instructions.add_file(file.file, statements, is_ours);
      for (const auto& statement : statements) {
        if (!is_ours(statement)) lines.push_back({file.file, statement.line, statement.text});
      }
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
           const Strings& also_ours)
    : state_(std::make_unique<State>(vocabulary)) {
  const auto meaning = embeddings::Meaning::open(store, location.project.id);
  state_->instructions.consult(meaning);
  state_->memories.consult(meaning);
  auto stored = index::list_memories(store.db(), location.project.id);
  for (auto& memory : index::global_memories(store.db())) {
    if (memory.project != location.project.id) stored.push_back(std::move(memory));
  }
  // Ties among equally close memories must not fall by the order of reading.
  std::ranges::sort(stored, {}, &index::Memory::id);
  for (const auto& memory : stored) {
    state_->memories.add({.match = match_with(memory), .lead = memory.key});
    if (memory.status() == index::Status::blocked) state_->blocked.insert(memory.id);
  }
  for (const auto& value : index::earlier_wordings(store.db(), location.project.id)) stored.push_back({.value = value});
  for (const auto& value : also_ours) stored.push_back({.value = value});
  state_->add_instructions(agents::instruction_files(store, location), stored);
}

Gate::~Gate() = default;

Judgement Gate::check(std::string_view statement, const Ignoring& ignoring) {
  const Claim candidate = state_->reader->read(statement);
  auto matches = state_->instructions.matches(candidate, ignoring);
  for (auto& match : state_->memories.matches(candidate, ignoring)) {
    if (!state_->blocked.contains(match.id)) matches.push_back(std::move(match));
  }
  return judgement_of(std::move(matches));
}

Judgement Gate::check_instructions(std::string_view statement, const Ignoring& ignoring) {
  return judgement_of(state_->instructions.matches(state_->reader->read(statement), ignoring));
}

std::vector<Match> Gate::ties_of(std::string_view value, const std::string& id) {
  std::vector<Match> matches = state_->memories.matches(state_->reader->read(value), {.memory = id});
  std::erase_if(matches, [](const Match& match) { return match.tie == Tie::none; });
  return matches;
}

const std::vector<index::InstructionLine>& Gate::instruction_lines() const {
  return state_->lines;
}

bool Gate::open_to_threads() {
  return state_->instructions.open_to_threads() && state_->memories.open_to_threads();
}

Match match_with(const index::Memory& memory, index::Verdict relation) {
  const bool waits = memory.status() == index::Status::pending;
  return {.kind = memory.is_active() ? MatchKind::memory
                  : waits            ? MatchKind::pool_dup
                                     : MatchKind::forgotten,
          .relation = relation,
          .similarity = 1,
          .text = memory.value,
          .id = memory.id,
          .is_tombstone = memory.status() == index::Status::forgotten};
}

const Match* instruction_match(const Judgement& judgement, index::Verdict relation) {
  const auto found = std::ranges::find_if(judgement.matches, [&](const Match& match) {
    return match.kind == MatchKind::instruction && match.relation == relation;
  });
  return found == judgement.matches.end() ? nullptr : &*found;
}

std::string objection_of(const Match& instruction) {
  return fmt::format("{} {}:{}", instruction.relation == index::Verdict::conflict ? "contradicts" : "already in",
                     instruction.file.string(), instruction.line);
}

std::string gate_inputs(index::Store& store, const index::Location& location) {
  std::string inputs = std::string(version()) + read_if_exists(store.places.config_file()).value_or("") +
                       read_if_exists(project_settings_file(location.checkout)).value_or("") +
                       index::alias_signature(store.db());
  for (const auto& file : agents::instruction_files(store, location)) {
    const auto block = text::try_find_block(file.content);
    inputs += block ? text::with_block(file.file, file.content, std::nullopt) : file.content;
    const auto still = store.db().hold_still();
    for (const auto& item : block ? block->items : std::vector<text::BlockItem>()) {
      if (!points_to_topics(item.text) && !index::memory_worded(store.db(), location.project.id, item.value()))
        inputs += item.text;
    }
  }
  return inputs;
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
