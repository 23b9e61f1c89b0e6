#include "index/search_index.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/job_queue.h"
#include "index/entries.h"
#include "index/recall_memories.h"
#include "index/retention.h"
#include "index/sources.h"
#include "index/store.h"
#include "text/search_terms.h"

namespace cm::index {
namespace {

// A rowid holds, from the top: the source, the ordinal, the voice, and the length on a log scale.
constexpr int length_bits = 5;
constexpr int voice_bits = 2;
constexpr int ordinal_shift = length_bits + voice_bits;
constexpr int source_shift = ordinal_shift + 20;
constexpr std::int64_t most_turns = std::int64_t{1} << (source_shift - ordinal_shift);
constexpr std::int64_t longest_class = (1 << length_bits) - 1;
constexpr double classes_per_doubling = 3;

constexpr std::int64_t turns_per_transaction = 20000;
constexpr size_t indexed_command_bytes = 400;  // the rest is mostly a here-document

std::int64_t pack(const TurnKey& key) {
  const auto length =
      std::min<std::int64_t>(std::lround(std::log2(key.words + 1) * classes_per_doubling), longest_class);
  return key.source << source_shift | key.ordinal << ordinal_shift |
         static_cast<std::int64_t>(key.voice) << length_bits | length;
}

TurnKey unpack(std::int64_t rowid) {
  static const auto words_in_class = [] {
    std::array<double, longest_class + 1> words{};
    for (size_t index = 0; index < words.size(); ++index)
      words[index] = std::exp2(static_cast<double>(index) / classes_per_doubling) - 1;
    return words;
  }();
  return {.source = rowid >> source_shift,
          .ordinal = (rowid >> ordinal_shift) & (most_turns - 1),
          .voice = static_cast<Voice>((rowid >> length_bits) & ((1 << voice_bits) - 1)),
          .words = words_in_class[static_cast<size_t>(rowid & longest_class)]};
}

Voice voice_of(TurnKind kind) {
  if (kind == TurnKind::command || kind == TurnKind::write) return Voice::tool;
  return kind == TurnKind::reply || kind == TurnKind::brief ? Voice::agent : Voice::person;
}

struct Terms {
  std::string spaced;
  std::int64_t count = 0;

  void add(text::SearchAnalyser& analyser, std::string_view text) {
    std::string characters;  // after the words, so as not to stand between two of them
    text::for_each_search_word(text, [&](const text::SearchWord& word) {
      const std::string& term = analyser.term_of(word.text);
      if (term.empty()) return;
      spaced.append(term).push_back(' ');
      ++count;
      const std::string_view han = word.is_cjk ? text::leading_han(term) : std::string_view();
      if (!han.empty() && han != term) characters.append(han).push_back(' ');
    });
    spaced += characters;
  }
};

IndexedSource numbered(Database& db, const std::string& source) {
  db.execute("INSERT OR IGNORE INTO search_sources VALUES (NULL, ?, 0, 0, 0)", source);
  Rows row = db.query("SELECT number, turns, words FROM search_sources WHERE source = ?", source);
  row.next();
  return {.number = row.integer(), .id = source, .turns = row.integer(), .words = row.integer()};
}

RowId indexed_to(Database& db) {
  return db.integer("SELECT max(last_turn) FROM search_sources");
}

struct IndexRow {
  Voice voice = Voice::person;
  std::string text;
  Terms terms;
};

struct SourceRows {
  IndexedSource source;
  RowId last_turn = 0;
  std::vector<IndexRow> rows;
};

SourceRows rows_of(Database& db, const IndexedSource& source, RowId after, RowId last) {
  SourceRows found{source, after};
  // A prompt that was all template keeps that only so that the next one is recognised.
  Rows rows = db.query(R"(SELECT id, kind, text, iif(origin = 'agent' AND text = '', '', detail) FROM turns
                          WHERE source = ? AND id > ? AND id <= ? ORDER BY id)",
                       source.id, after, last);
  while (rows.next()) {
    found.last_turn = rows.integer();
    const auto kind = rows.named<TurnKind>();
    if (kind == TurnKind::read || kind == TurnKind::interrupt) continue;
    IndexRow row{voice_of(kind), thawed(rows.text())};
    if (row.voice == Voice::tool) row.text.resize(std::min(row.text.size(), indexed_command_bytes));
    if (kind != TurnKind::write) row.text.append("\n").append(rows.text());
    // A commit is also found by its hash.
    if (found.rows.empty() && source.id.starts_with(commit_kind)) row.text.append("\n").append(source.id);
    found.rows.push_back(std::move(row));
  }
  return found;
}

SourceRows with_terms(SourceRows found) {
  thread_local text::SearchAnalyser analyser;
  for (auto& row : found.rows) row.terms.add(analyser, std::exchange(row.text, {}));
  return found;
}

void insert_rows(Database& db, SourceRows& found) {
  IndexedSource& source = found.source;
  for (const auto& row : found.rows) {
    if (source.turns >= most_turns) break;
    db.execute("INSERT INTO turn_text (rowid, terms) VALUES (?, ?)",
               pack({source.number, source.turns++, row.voice, static_cast<double>(row.terms.count)}),
               row.terms.spaced);
    source.words += row.terms.count;
  }
}

void index_some_turns(Database& db, JobQueue<SourceRows>& jobs) {
  Transaction transaction(db);
  const RowId after = indexed_to(db);
  const RowId last = db.integer("SELECT min(id) FROM turns WHERE id > ?", after) + turns_per_transaction;
  std::vector<IndexedSource> sources;
  for (const auto& id : db.query("SELECT DISTINCT +source FROM turns WHERE id > ? AND id <= ?", after, last).texts()) {
    sources.push_back(numbered(db, id));
  }
  // FTS5 starts a new segment whenever a rowid falls.
  std::sort(sources.begin(), sources.end(), [](const auto& a, const auto& b) { return a.number < b.number; });
  for (const auto& source : sources) {
    jobs.add([found = rows_of(db, source, after, last)]() mutable { return with_terms(std::move(found)); });
  }
  std::vector<SourceRows> inserted;
  while (!jobs.empty()) insert_rows(db, inserted.emplace_back(jobs.take()));
  // Afterwards, since FTS5 also starts one at any statement that may have to be rolled back by itself.
  for (const auto& [source, last_turn, rows] : inserted) {
    db.execute("UPDATE search_sources SET turns = ?, words = ?, last_turn = ? WHERE number = ?", source.turns,
               source.words, last_turn, source.number);
  }
  transaction.commit();
}

void index_entries(Database& db) {
  text::SearchAnalyser analyser;
  Transaction transaction(db);
  db.execute_script(R"(
    INSERT OR IGNORE INTO search_sources SELECT NULL, id, 0, 0, 0 FROM unindexed_entries JOIN entries USING (id);
    DELETE FROM entry_text WHERE rowid IN (SELECT number FROM unindexed_entries JOIN search_sources ON source = id))");
  const auto waiting =
      db.query("SELECT number, id FROM unindexed_entries JOIN search_sources ON source = id ORDER BY number")
          .all([](Rows& row) { return std::pair{row.integer(), row.text()}; });
  for (const auto& [number, id] : waiting) {
    const auto entry = find_entry(db, id);
    if (!entry) continue;
    Terms terms;
    terms.add(analyser, searchable_text(*entry));
    db.execute("INSERT INTO entry_text (rowid, terms) VALUES (?, ?)", number, terms.spaced);
  }
  db.execute("DELETE FROM unindexed_entries");
  transaction.commit();
}

// Terms hold no quotation mark, so each spelling stays one phrase.
std::string expression_of(const Sought& sought) {
  Strings phrases;
  for (const auto& spelling : sought.spellings) {
    phrases.push_back('"' + join(spelling, " ") + (sought.match == TermMatch::prefix ? "\"*" : "\""));
  }
  return join(phrases, " OR ");
}

void empty_if_outdated(Database& db) {
  const auto is_current = [&] { return load_state(db, "search_terms").integer() == text::search_terms_version; };
  if (is_current()) return;
  Transaction transaction(db);
  // Asked again, since another process may have got here first.
  if (!is_current()) db.execute("DELETE FROM search_sources");
  save_state(db, "search_terms", Json(std::int64_t{text::search_terms_version}));
  transaction.commit();
}

}  // namespace

void update_search_index(Database& db) {
  empty_if_outdated(db);
  const auto turns_wait = [&] { return db.integer("SELECT max(id) FROM turns") > indexed_to(db); };
  const bool entries_wait = db.integer("SELECT 1 FROM unindexed_entries") != 0;
  if (!entries_wait && !turns_wait()) return;
  JobQueue<SourceRows> jobs;
  const RowId known = indexed_to(db);
  while (turns_wait()) index_some_turns(db, jobs);
  const auto grown =
      db.query("SELECT DISTINCT project FROM search_sources CROSS JOIN sources ON source = id WHERE last_turn > ?",
               known)
          .all([](Rows& row) { return row.integer(); });
  for (const RowId project : grown) learn_habits(db, project);
  if (entries_wait) index_entries(db);
}

std::vector<IndexedSource> indexed_sources(Database& db, std::optional<RowId> project) {
  return db
      .query(std::string(
                 "SELECT number, id, kind, started, ended, turns, words, parent FROM sources CROSS JOIN search_sources "
                 "ON source = id WHERE NOT hidden AND ") +
                 (project ? "project = ?" : "? = 0"),
             project.value_or(0))
      .all([](Rows& row) {
        return IndexedSource{row.integer(), row.text(),    row.text(),    row.integer(),
                             row.integer(), row.integer(), row.integer(), row.text()};
      });
}

void match_turns(Database& db, const Sought& sought, std::int64_t first, std::int64_t last,
                 const std::function<bool(const TurnKey&, int)>& take) {
  db.define_matches();
  Rows rows = db.query(R"(SELECT rowid, matches(turn_text) FROM turn_text
                          WHERE turn_text MATCH ? AND rowid >= ? AND rowid <= ? ORDER BY rowid DESC)",
                       expression_of(sought), first << source_shift, ((last + 1) << source_shift) - 1);
  while (rows.next()) {
    const TurnKey turn = unpack(rows.integer());
    if (!take(turn, rows.small_integer())) break;
  }
}

std::vector<std::pair<std::int64_t, int>> match_entries(Database& db, const Sought& sought) {
  db.define_matches();
  return db.query("SELECT rowid, matches(entry_text) FROM entry_text WHERE entry_text MATCH ?", expression_of(sought))
      .all([](Rows& row) { return std::pair{row.integer(), row.small_integer()}; });
}

std::vector<Write> writes_with(Database& db, const Path& part) {
  return db
      .query(R"(SELECT id, source, text FROM turns INDEXED BY written_files
                WHERE kind = 'write' AND outcome NOT IN ('failed', 'refused') AND instr(text || '/', ?)
                ORDER BY id DESC)",
             "/" + part.relative_path().native() + "/")
      .all([](Rows& row) { return Write{row.integer(), row.text(), row.text()}; });
}

std::optional<Turn> indexed_turn(Database& db, std::string_view source, std::int64_t ordinal) {
  return find_turn(db, db.integer(R"(SELECT id FROM turns WHERE source = ? AND kind NOT IN ('read', 'interrupt')
                                     ORDER BY id LIMIT 1 OFFSET ?)",
                                  source, ordinal));
}

std::string searchable_text(const Entry& entry) {
  Strings parts{entry.thesis, join(entry.concepts, ", ")};
  for (const auto& point : entry.data_points) parts.push_back(point.name + ": " + point.value);
  for (const auto& section : entry.sections) parts.push_back(section.title);
  return join(parts, "\n");
}

}  // namespace cm::index
