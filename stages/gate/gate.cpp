#include "stages/gate/gate.h"

#include <cmath>
#include <map>
#include <set>
#include <unordered_set>

#include <algorithm>
#include "agents/context.h"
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

// Whether all that `path` matches is matched by one of `globs`, as far as their spelling shows.
bool is_covered(const Strings& globs, const std::string& path) {
  return std::ranges::any_of(globs, [&](const std::string& glob) {
    const size_t stars = glob.find("**");
    const bool is_open = glob.ends_with("**") || glob.ends_with("**/*");
    return glob == path || (is_open && (path + "/").starts_with(glob.substr(0, stars)));
  });
}

// Those in use, and the lead agent, whose file is the one for global memories.
std::vector<agents::Loaded> loaded_files(index::Store& store, const index::Location& location,
                                         std::vector<const agents::Agent*> used) {
  if (used.front() != &agents::lead_agent()) used.push_back(&agents::lead_agent());
  return agents::instruction_files_by_agent(used, agents::launch_in(store, location));
}

bool sees(const agents::Loaded& loaded, const Match& match, const Reach& reach) {
  const Path real = real_path(match.file);
  return std::ranges::any_of(loaded.files, [&](const agents::InstructionFile& file) {
    if (file.file != match.file && real_path(file.file) != real) return false;
    if (file.cut_at < file.content.size() && std::ranges::count(file.loaded_text(), '\n') < match.line) return false;
    const auto is_inside = [&](const std::string& path) { return is_covered(file.paths, path); };
    return !file.on_demand || (!reach.paths.empty() && std::ranges::all_of(reach.paths, is_inside));
  });
}

}  // namespace

struct Gate::State {
  std::shared_ptr<const ClaimReader> reader;
  Collection instructions{*reader, Against::instruction};
  Collection memories{*reader, Against::memory};
  std::vector<index::InstructionLine> lines;
  std::unordered_set<std::string> blocked;  // ids
  std::vector<const agents::Agent*> used;
  std::vector<agents::Loaded> loaded;

  explicit State(const index::Vocabulary& vocabulary) : reader(ClaimReader::shared(vocabulary)) {}

  bool uses(const agents::Loaded& one) const { return std::ranges::count(used, one.agent) > 0; }

  // Each once, and on demand unless an agent in use starts with it.
  std::vector<agents::InstructionFile> all_files() const {
    std::vector<agents::InstructionFile> files;
    std::map<Path, size_t> place_of;
    for (const auto& one : loaded) {
      for (const auto& file : one.files) {
        const auto [place, is_new] = place_of.try_emplace(real_path(file.file), files.size());
        if (is_new) files.push_back({.file = file.file, .on_demand = true, .content = file.content});
        if (uses(one) && !file.on_demand) files[place->second].on_demand = false;
      }
    }
    return files;
  }

  // Each agent's files are asked apart. One agent's conflict is a conflict, and a duplicate must be one for all.
  Judgement judge(const Claim& candidate, const Ignoring& ignoring, const Reach& reach) {
    const std::vector<Match> close = instructions.matches(candidate, ignoring);
    Judgement whole{.verdict = index::Verdict::duplicate};
    for (const auto& one : loaded) {
      if (reach.scope == index::Scope::global ? one.agent != &agents::lead_agent() : !uses(one)) continue;
      std::vector<Match> seen = close;
      std::erase_if(seen, [&](const Match& match) { return !sees(one, match, reach); });
      Judgement own = judgement_of(std::move(seen));
      if (own.verdict == index::Verdict::duplicate) {
        whole.known_to.push_back(one.agent->name);
      } else if (whole.verdict != index::Verdict::conflict) {
        whole.verdict = own.verdict;
      }
      std::ranges::move(own.matches, std::back_inserter(whole.matches));
    }
    for (Match& match : whole.matches) {
      if (match.relation == whole.verdict || match.relation == index::Verdict::fresh) continue;
      match.relation = index::Verdict::fresh;
      match.tie = Tie::none;
      match.why.clear();
    }
    std::ranges::stable_partition(whole.matches, [&](const Match& match) { return match.relation == whole.verdict; });
    std::set<std::tuple<Path, std::int64_t, std::string>> listed;
    std::vector<Match> matches;
    for (Match& match : whole.matches) {
      if (listed.emplace(match.file, match.line, match.text).second) matches.push_back(std::move(match));
    }
    whole.matches = judgement_of(std::move(matches)).matches;
    return whole;
  }

  void add_instructions(const std::vector<index::Memory>& stored) {
    std::unordered_set<std::string> known;
    for (const auto& file : all_files()) {
      const auto is_known = [&](std::string_view text) {
        if (known.empty()) known = wordings_of(stored);
        return points_to_topics(text) || known.contains(bare_words(text)) ||
               known.contains(bare_words(without_key(text)));
      };
      std::set<std::int64_t> ours;
      const auto written = split_lines(file.content);
      const auto in_block = text::block_lines(file.content);
      for (size_t index = 0; index < in_block.size(); ++index) {
        if (in_block[index] && is_known(written[index])) ours.insert(static_cast<std::int64_t>(index + 1));
      }
      const auto statements = text::statements_of(file.content);
      // A formatter may have wrapped a line.
      std::map<size_t, std::string> paragraphs;
      for (const auto& statement : statements) {
        const auto index = static_cast<size_t>(statement.line - 1);
        if (index < in_block.size() && in_block[index]) paragraphs[statement.paragraph] += statement.text + " ";
      }
      std::erase_if(paragraphs, [&](const auto& paragraph) { return !is_known(paragraph.second); });
      const auto is_ours = [&](const text::Statement& statement) {
        return ours.contains(statement.line) || paragraphs.contains(statement.paragraph);
      };
      instructions.add_file(file.file, statements, is_ours);
      for (const auto& statement : statements) {
        if (!file.on_demand && !is_ours(statement)) lines.push_back({file.file, statement.line, statement.text});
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
  auto stored = index::memories_with_global(store.db(), location.project.id);
  // Ties among equally close memories must not fall by the order of reading.
  std::ranges::sort(stored, {}, &index::Memory::id);
  for (const auto& memory : stored) {
    state_->memories.add({.match = match_with(memory), .lead = memory.key});
    if (memory.status() == index::Status::blocked) state_->blocked.insert(memory.id);
  }
  for (const auto& value : index::earlier_wordings(store.db(), location.project.id)) stored.push_back({.value = value});
  for (const auto& value : also_ours) stored.push_back({.value = value});
  state_->used = agents::agents_in_use(store.db(), location.project.id);
  state_->loaded = loaded_files(store, location, state_->used);
  state_->add_instructions(stored);
}

Gate::~Gate() = default;

Judgement Gate::check(std::string_view statement, const Ignoring& ignoring, const Reach& reach) {
  const Claim candidate = state_->reader->read(statement);
  auto matches = state_->judge(candidate, ignoring, reach).matches;
  for (auto& match : state_->memories.matches(candidate, ignoring)) {
    if (!state_->blocked.contains(match.id)) matches.push_back(std::move(match));
  }
  return judgement_of(std::move(matches));
}

Judgement Gate::check_instructions(std::string_view statement, const Reach& reach) {
  return state_->judge(state_->reader->read(statement), {}, reach);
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
  const auto used = agents::agents_in_use(store.db(), location.project.id);
  for (const agents::Agent* agent : used) inputs += agent->name;
  for (const auto& one : loaded_files(store, location, used)) {
    for (const auto& file : one.files) {
      const auto block = text::try_find_block(file.content);
      std::string theirs = block ? text::with_block(file.file, file.content, std::nullopt) : file.content;
      const auto still = store.db().hold_still();
      for (const auto& item : block ? block->items : std::vector<text::BlockItem>()) {
        if (!points_to_topics(item.text) && !index::memory_worded(store.db(), location.project.id, item.value()))
          theirs += item.text;
      }
      if (!theirs.empty())
        inputs += fmt::format("{} {} {}\n{}", one.agent->name, file.file.string(), file.cut_at, theirs);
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
  return Json::object({{"allow", judgement.allows()},
                       {"verdict", name_of(judgement.verdict)},
                       {"conflicts", Json::array_of(judgement.matches)}});
}

}  // namespace cm::gate
