#include "stages/dream/reading/background.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "base/unicode.h"
#include "index/memories.h"
#include "index/routines.h"
#include "index/tfidf.h"
#include "stages/gate/gate.h"
#include "stages/gate/standing.h"
#include "text/prose.h"
#include "text/redact.h"
#include "text/terms.h"

namespace cm::reading {
namespace {

constexpr size_t longest_line = 400;
constexpr double least_likeness = 0.4;
constexpr size_t echoes_of_a_sentence = 2;
constexpr std::int64_t least_room_for_echoes = 300;

// The lines in their order, without the least relevant where they do not all fit.
std::string list_within(std::string_view heading, const Strings& lines, const Batch& batch, std::int64_t most_tokens) {
  std::vector<size_t> order(lines.size());
  std::iota(order.begin(), order.end(), 0);
  if (estimate_tokens(join(lines, "\n")) > most_tokens) {
    index::TfIdf index;
    for (const auto& line : lines) index.add(text::terms_of(line));
    std::vector<double> relevance(lines.size());
    for (const auto& stretch : batch) {
      for (const auto& exchange : stretch.exchanges) {
        for (const auto& hit : index.closest(text::terms_of(exchange.words), 3))
          relevance[hit.document] += hit.similarity;
      }
    }
    std::ranges::stable_sort(order, std::greater(), [&](size_t one) { return relevance[one]; });
  }
  std::set<size_t> chosen;
  for (const size_t one : order) {
    most_tokens -= estimate_tokens(lines[one]);
    if (most_tokens >= 0) chosen.insert(one);
  }
  std::string text;
  for (const size_t one : chosen) text += lines[one] + "\n";
  return text.empty() ? "" : fmt::format("\n## {}\n{}", heading, text);
}

bool is_from_the_rules_alone(index::Database& db, const index::Memory& memory,
                             std::span<const index::Evidence> evidence) {
  return !memory.standing.reviewed && std::ranges::all_of(evidence, [&](const index::Evidence& seen) {
    // An order in a turn that is still to be read is the model's to word.
    const bool is_unread =
        seen.grade == index::Grade::order && seen.turn > index::model_progress(db, seen.source).read_to;
    return seen.grade == index::Grade::guess || is_unread ||
           (!memory.is_active() && seen.origin != index::Origin::person);
  });
}

std::vector<index::Memory> known_memories(index::Database& db, index::RowId project) {
  std::vector<index::Memory> memories = index::memories_with_global(db, project);
  std::erase_if(memories, [&](const index::Memory& memory) {
    if (memory.project != project && !memory.is_active()) return true;
    if (memory.status() == index::Status::forgotten) return false;
    return !memory.is_live() || memory.standing.reason == index::Reason::sensitive ||
           is_from_the_rules_alone(db, memory, index::evidence_of(db, memory.id));
  });
  return memories;
}

std::string describe_known(index::Database& db, const index::Memory& memory) {
  if (memory.status() == index::Status::forgotten) return fmt::format("{} (rejected) {}", memory.id, memory.value);
  return fmt::format("{} ({}, {}, {}) {}", memory.id, memory.is_active() ? "published" : "waiting",
                     count_of(gate::conversations_in(index::evidence_of(db, memory.id)), "conversation"),
                     format_date(memory.standing.stated), memory.value);
}

struct Echo {
  const Stretch* stretch = nullptr;
  const Exchange* exchange = nullptr;
  double likeness = 0;
};

Batch turns_already_read(index::Database& db, index::RowId project) {
  std::set<index::RowId> cited;
  for (const auto& memory : known_memories(db, project)) {
    for (const auto& seen : index::evidence_of(db, memory.id)) cited.insert(seen.turn);
  }
  Batch read;
  for (auto& source : index::list_sources(db, project)) {
    const index::RowId read_to = index::model_progress(db, source.id).read_to;
    if (read_to == 0) continue;
    std::vector<index::Turn> turns = index::typed_turns_of(db, source.id);
    std::erase_if(turns, [&](const index::Turn& turn) { return turn.id > read_to || cited.contains(turn.id); });
    read.push_back({std::move(source), exchanges_of(turns, 0)});
  }
  return read;
}

}  // namespace

std::vector<index::InstructionLine> loaded_lines(index::Store& store, const index::Location& location) {
  const index::Vocabulary vocabulary(store.db());
  std::vector<index::InstructionLine> lines = gate::Gate(store, vocabulary, location).instruction_lines();
  for (auto& line : lines) line.text = text::redact(line.text);
  return lines;
}

std::string render_background(index::Store& store, index::RowId project, const Batch& batch, std::int64_t most_tokens) {
  index::Database& db = store.db();
  const index::Location location = index::working_location(db, project);
  Strings instructions;
  for (const auto& line : loaded_lines(store, location))
    instructions.push_back(shorten(one_line(line.text), longest_line));
  Strings memories;
  for (const auto& memory : known_memories(db, project)) memories.push_back(describe_known(db, memory));
  Strings routines;
  for (const auto& routine : index::model_routines(db, project)) routines.push_back(routine.name + ": " + routine.text);
  return fmt::format("# Project {}\n{}{}{}{}", location.project.root.filename().string(),
                     instructions.empty() ? "It has no instruction file yet.\n" : "",
                     list_within("The instruction files", instructions, batch, most_tokens),
                     list_within("Known memories", memories, batch, most_tokens),
                     list_within("Known routines", routines, batch, most_tokens / 4));
}

Batch earlier_turns_like(index::Database& db, index::RowId project, const Batch& batch, std::int64_t most_tokens) {
  const Batch read = turns_already_read(db, project);
  // By sentence, since a rule is most often a rider on a task.
  index::TfIdf index;
  std::vector<Echo> of_sentence;
  for (const auto& stretch : read) {
    for (const auto& exchange : stretch.exchanges) {
      for (const auto sentence : text::sentences_of(exchange.words)) {
        index.add(text::terms_of(sentence));
        of_sentence.push_back({&stretch, &exchange});
      }
    }
  }
  if (of_sentence.empty()) return {};
  std::vector<Echo> echoes;
  for (const auto& stretch : batch) {
    for (const auto& exchange : stretch.exchanges) {
      for (const auto sentence : text::sentences_of(exchange.words)) {
        const Strings terms = text::terms_of(sentence);
        if (terms.size() < 2) continue;
        for (const auto& hit : index.closest(terms, echoes_of_a_sentence)) {
          if (hit.similarity >= least_likeness)
            echoes.emplace_back(of_sentence[hit.document]).likeness = hit.similarity;
        }
      }
    }
  }
  std::ranges::stable_sort(echoes, std::greater(), &Echo::likeness);
  std::int64_t room = std::min(most_tokens, std::max(least_room_for_echoes, tokens_of(batch)));
  std::set<const Exchange*> chosen;
  for (const Echo& echo : echoes) {
    if (echo.exchange->tokens() <= room && chosen.insert(echo.exchange).second) room -= echo.exchange->tokens();
  }
  Batch earlier;
  for (const auto& stretch : read) {
    Stretch part{stretch.source};
    std::ranges::copy_if(stretch.exchanges, std::back_inserter(part.exchanges),
                         [&](const Exchange& exchange) { return chosen.contains(&exchange); });
    if (!part.exchanges.empty()) earlier.push_back(std::move(part));
  }
  return earlier;
}

}  // namespace cm::reading
