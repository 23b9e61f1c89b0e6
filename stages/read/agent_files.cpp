#include "stages/read/agent_files.h"

#include <algorithm>

#include "agents/agent.h"
#include "agents/conversation.h"
#include "agents/excerpt.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/lists.h"
#include "base/unicode.h"
#include "index/memories.h"
#include "text/block.h"
#include "text/decoding.h"
#include "text/redact.h"
#include "text/statements.h"

namespace cm::read {
namespace {

constexpr size_t turns_in_batch = 2000;
constexpr std::int64_t max_file_bytes = std::int64_t{64} << 20U;
constexpr size_t max_files = 500;
constexpr size_t max_memory_bytes = size_t{1} << 20U;

std::vector<Path> first_entries(const Path& folder) {
  const auto entries = entries_of(folder);
  const auto kept = first_few(entries, max_files);
  return {kept.begin(), kept.end()};
}

class AgentFileReading : public agents::Reading {
 public:
  AgentFileReading(const index::Source& source, const index::Project& project)
      : source_(source),
        key_(project.root.native() + source.kind),
        stamp_(stamp_of(source.file).value_or(FileStamp())) {
    if (stamp_.size > max_file_bytes)
      fail("{} is over {} MB, too large for notes", source.file.string(), max_file_bytes >> 20U);
    text_ = text::decode(source.file, read_file(source.file));
    lines_ = split_lines(without_bom(text_));
    in_block_ = text::block_lines(text_);
    source_.error.clear();
    source_.skipped_lines = 0;
    source_.ended = stamp_.modified();
  }

  // The whole file is read each time, since agents rewrite these. Fingerprints tell which statements are new.
  agents::Batch next() override {
    agents::Batch batch;
    if (source_.kind == index::decisions_kind) {
      read_decisions(batch);
    } else {
      read_memory(batch);
    }
    batch.bytes = batch.is_last ? stamp_.size : 0;
    source_.skipped_lines += batch.skipped_lines;
    source_.stamp = batch.is_last ? stamp_ : FileStamp();
    batch.source = source_;
    return batch;
  }

 private:
  // Blanks cm's block and private text, and keeps every line's number.
  std::optional<std::string> next_line(agents::Batch& batch) {
    if (line_number_ == std::ssize(lines_)) return std::nullopt;
    const auto index = static_cast<size_t>(line_number_++);
    if (in_block_[index]) return "";
    if (is_valid_utf8(lines_[index])) return text::without_private(trim_right(lines_[index]), private_depth_);
    ++batch.skipped_lines;
    return "";
  }

  void add(agents::Batch& batch, std::int64_t line, std::string_view text) const {
    index::Turn turn{
        .origin = index::Origin::agent, .line = line, .time = source_.ended, .text = agents::brief_excerpt(text)};
    turn.fingerprint = agents::fingerprint_of(key_, turn.kind, turn.text);
    if (!turn.text.empty()) batch.turns.push_back(std::move(turn));
  }

  void read_decisions(agents::Batch& batch) {
    while (const auto line = next_line(batch)) {
      if (!trim(*line).starts_with('#')) add(batch, line_number_, *line);
      batch.is_last = batch.turns.size() < turns_in_batch;
      if (!batch.is_last) return;
    }
  }

  void read_memory(agents::Batch& batch) {
    std::string markdown;
    while (const auto line = next_line(batch)) {
      if (markdown.size() + line->size() > max_memory_bytes) ++batch.skipped_lines;
      if (markdown.size() + line->size() <= max_memory_bytes) markdown += *line;
      if (markdown.size() <= max_memory_bytes) markdown += '\n';
    }
    std::vector<text::Statement> paragraphs;
    for (text::Statement& statement : text::statements_of(markdown)) {
      if (statement.kind == text::StatementKind::code || statement.kind == text::StatementKind::table_row) continue;
      if (!paragraphs.empty() && paragraphs.back().paragraph == statement.paragraph) {
        paragraphs.back().text += " " + statement.text;
      } else {
        paragraphs.push_back(std::move(statement));
      }
    }
    for (const text::Statement& paragraph : paragraphs) add(batch, paragraph.line, paragraph.text);
  }

  index::Source source_;
  std::string key_;  // the same in every working tree, each of which may have a copy of the file
  FileStamp stamp_;
  std::string text_;
  std::vector<std::string_view> lines_;
  std::vector<bool> in_block_;
  int private_depth_ = 0;
  std::int64_t line_number_ = 0;
};

}  // namespace

std::vector<index::Source> find_agent_files(const Places& places, const index::Location& location) {
  std::vector<index::Source> found;
  const auto add = [&](std::string_view kind, const Path& file, bool is_users_own = false) {
    const auto stamp = stamp_of(file);
    // A cloned repository must not lead us, by a link, to a file elsewhere.
    if (!stamp || !is_file(file) || (!is_users_own && !is_within(real_path(file), location.checkout))) return;
    const std::string name = kind == index::memory_kind ? "/" + file.stem().string() : "";
    found.push_back({.id = fmt::format("{}:{}{}", kind, hash_hex(file.parent_path().native(), 8), name),
                     .kind = std::string(kind),
                     .project = location.project.id,
                     .file = file,
                     .cwd = location.checkout,
                     .started = stamp->modified(),
                     .stamp = *stamp});
  };
  add(index::decisions_kind, location.checkout / ".claude/decisions.log");
  const auto add_notes = [&](const Path& folder, bool is_users_own) {
    for (const Path& file : first_entries(folder)) {
      if (file.extension() == ".md") add(index::memory_kind, file, is_users_own);
    }
  };
  for (const agents::Agent& agent : agents::all_agents()) {
    if (const auto own_folder = agent.loading.memory_folder) add_notes(own_folder(places, location.checkout), true);
    for (const auto& name : agent.loading.subagent_memory) {
      for (const Path& folder : first_entries(location.checkout / name)) add_notes(folder, false);
    }
  }
  return found;
}

std::unique_ptr<agents::Reading> open_agent_file(const index::Source& source, const index::Project& project) {
  return std::make_unique<AgentFileReading>(source, project);
}

void drop_echoes(index::Database& db, index::RowId project, std::vector<index::Turn>& turns) {
  if (turns.empty()) return;
  std::vector<index::Memory> memories = index::memories_with_global(db, project);
  std::erase_if(memories, [](const index::Memory& memory) { return memory.status() == index::Status::pending; });
  std::erase_if(turns, [&](const index::Turn& turn) {
    return std::any_of(memories.begin(), memories.end(), [&](const index::Memory& memory) {
      return turn.text == memory.value || (turn.text.ends_with(": " + memory.value) && contains(turn.text, memory.key));
    });
  });
}

}  // namespace cm::read
