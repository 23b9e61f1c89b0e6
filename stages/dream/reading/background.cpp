#include "stages/dream/reading/background.h"

#include <fmt/core.h>

#include <algorithm>

#include "agents/instructions.h"
#include "base/unicode.h"
#include "index/memories.h"
#include "text/block.h"
#include "text/redact.h"

namespace cm::reading {
namespace {

constexpr size_t longest_line = 240;
constexpr size_t most_concepts = 40;

// The first lines that a person wrote in the project's own file.
std::string language_sample(const index::Store& store, const index::Location& location) {
  for (const auto& file : agents::instruction_files(store, location)) {
    if (file.reason != agents::LoadReason::project) continue;
    std::string sample;
    const std::string own =
        text::try_find_block(file.content) ? text::with_block({}, file.content, std::nullopt) : file.content;
    for (const auto line : split_lines(own)) {
      if (!line.starts_with('#') && !line.starts_with('@')) sample += fmt::format("{}\n", line);
    }
    if (!trim(sample).empty()) return shorten(one_line(text::redact(sample)), longest_line);
  }
  return {};
}

std::string list_within(std::string_view heading, const Strings& lines, std::int64_t most_tokens) {
  std::string text;
  for (const auto& line : lines) {
    const std::string item = fmt::format("- {}\n", shorten(one_line(text::redact(line)), longest_line));
    most_tokens -= estimate_tokens(item);
    if (most_tokens < 0) break;
    text += item;
  }
  return text.empty() ? "" : fmt::format("\n## {}\n{}", heading, text);
}

void add_once(Strings& lines, std::string line) {
  if (!contains(lines, line)) lines.push_back(std::move(line));
}

}  // namespace

std::string render_background(index::Store& store, dream::EntryWriter& writer, index::RowId project,
                              std::span<const Exchange> exchanges, std::int64_t most_tokens) {
  index::Database& db = store.db();
  const index::Location location = index::working_location(db, project);
  std::vector<gate::Match> matches;
  std::string typed;
  gate::Gate gate(store, writer.vocabulary(), location);
  for (const auto& exchange : exchanges) {
    const std::string_view words = std::string_view(exchange.words).substr(exchange.words.find(' '));
    typed += words;
    for (auto& match : gate.check(words).matches) matches.push_back(std::move(match));
  }
  std::ranges::stable_sort(matches, std::greater(), &gate::Match::similarity);

  Strings instructions;
  Strings memories;
  const auto offer = [&](const index::Memory& memory) {
    if (memory.is_active())
      add_once(memories, fmt::format("[{}] {}", memory.id, memory.value));
  };
  for (const auto& match : matches) {
    if (match.kind == gate::MatchKind::instruction) add_once(instructions, match.text);
    if (const auto memory = index::find_memory(db, match.id)) offer(*memory);
  }
  // A turn can overturn a memory without sharing a word with it, so the rest fill what room is left.
  for (const auto& memory : index::list_memories(db, project)) offer(memory);
  Strings concepts = writer.vocabulary().concepts_in(typed);
  concepts.resize(std::min(concepts.size(), most_concepts));

  const std::string sample = language_sample(store, location);
  std::string text = fmt::format("# Project {}\n", location.project.root.filename().string());
  text +=
      sample.empty() ? "It has no instruction file yet.\n" : fmt::format("Its instruction file begins: {}\n", sample);
  if (!concepts.empty()) text += fmt::format("Known concepts: {}\n", join(concepts, ", "));
  return text + list_within("The instruction files already say", instructions, most_tokens / 2) +
         list_within("Stored memories", memories, most_tokens / 2);
}

}  // namespace cm::reading
