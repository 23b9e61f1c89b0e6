#include "index/search_index.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/job_queue.h"
#include "index/entries.h"
#include "index/recall_memories.h"
#include "index/retention.h"
#include "index/sources.h"
#include "text/search_terms.h"

namespace cm::index {
namespace {

// A rowid holds, from the top: the source, the ordinal, whether it is talk, and the length on a log scale.
constexpr int length_bits = 5;
constexpr int ordinal_shift = length_bits + 1;
constexpr int source_shift = ordinal_shift + 20;
constexpr std::int64_t most_turns = std::int64_t{1} << (source_shift - ordinal_shift);
constexpr std::int64_t longest_class = (1 << length_bits) - 1;
constexpr double classes_per_doubling = 3;

constexpr std::int64_t turns_per_transaction = 20000;
constexpr size_t indexed_command_bytes = 400;  // the rest is mostly a here-document

std::int64_t pack(const TurnKey& key) {
  const auto length =
      std::min<std::int64_t>(std::lround(std::log2(key.words + 1) * classes_per_doubling), longest_class);
  return key.source << source_shift | key.ordinal << ordinal_shift | std::int64_t{key.is_talk} << length_bits | length;
}

struct Terms {
  std::string spaced;
  std::int64_t count = 0;

  void add(text::SearchAnalyser& analyser, std::string_view text) {
    text::for_each_search_word(text, [&](const text::SearchWord& word) {
      const std::string& term = analyser.term_of(word.text);
      if (term.empty()) return;
      spaced.append(term).push_back(' ');
      ++count;
    });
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
  bool is_talk = false;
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
  Rows rows = db.query("SELECT id, kind, text, detail FROM turns WHERE source = ? AND id > ? AND id <= ? ORDER BY id",
                       source.id, after, last);
  while (rows.next()) {
    found.last_turn = rows.integer();
    const auto kind = rows.named<TurnKind>();
    if (kind == TurnKind::read || kind == TurnKind::interrupt) continue;
    IndexRow row{kind != TurnKind::command && kind != TurnKind::write, thawed(rows.text())};
    if (!row.is_talk) row.text.resize(std::min(row.text.size(), indexed_command_bytes));
    if (kind != TurnKind::write) row.text.append("\n").append(rows.text());
    found.rows.push_back(std::move(row));
  }
  return found;
}

SourceRows with_terms(SourceRows found) {
  thread_local text::SearchAnalyser analyser;
  for (auto& row : found.rows) row.terms.add(analyser, row.text);
  return found;
}

void insert_rows(Database& db, SourceRows& found) {
  IndexedSource& source = found.source;
  for (const auto& row : found.rows) {
    if (source.turns >= most_turns) break;
    db.execute("INSERT INTO turn_text (rowid, terms) VALUES (?, ?)",
               pack({source.number, source.turns++, row.is_talk, static_cast<double>(row.terms.count)}),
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
  for (const auto& id : db.query("SELECT id FROM unindexed_entries").texts()) {
    db.execute("DELETE FROM entry_text WHERE rowid = (SELECT number FROM search_sources WHERE source = ?)", id);
    const auto entry = find_entry(db, id);
    if (!entry) continue;
    Terms terms;
    terms.add(analyser, searchable_text(*entry));
    db.execute("INSERT INTO entry_text (rowid, terms) VALUES (?, ?)", numbered(db, id).number, terms.spaced);
  }
  db.execute("DELETE FROM unindexed_entries");
  transaction.commit();
}

std::vector<Posting> postings_in(Database& db, const std::string& table, const std::string& term, TermMatch match) {
  const auto read = [](Rows& row) { return Posting{row.integer(), row.small_integer()}; };
  if (match == TermMatch::whole)
    return db.query("SELECT doc, offset FROM " + table + " WHERE term = ?", term).all(read);
  return db
      .query("SELECT doc, offset FROM " + table + " WHERE term >= ? AND term <= ? ORDER BY doc, offset", term,
             term + "\xF4\x8F\xBF\xBF")
      .all(read);
}

}  // namespace

void update_search_index(Database& db) {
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
      .query(std::string("SELECT number, id, kind, started, ended, turns, words FROM sources CROSS JOIN search_sources "
                         "ON source = id WHERE NOT hidden AND ") +
                 (project ? "project = ?" : "? = 0"),
             project.value_or(0))
      .all([](Rows& row) {
        return IndexedSource{row.integer(), row.text(),    row.text(),   row.integer(),
                             row.integer(), row.integer(), row.integer()};
      });
}

std::int64_t source_of_turn_key(std::int64_t rowid) {
  return rowid >> source_shift;
}

TurnKey unpack_turn_key(std::int64_t rowid) {
  static const auto words_in_class = [] {
    std::array<double, longest_class + 1> words{};
    for (size_t index = 0; index < words.size(); ++index)
      words[index] = std::exp2(static_cast<double>(index) / classes_per_doubling) - 1;
    return words;
  }();
  return {.source = source_of_turn_key(rowid),
          .ordinal = (rowid >> ordinal_shift) & (most_turns - 1),
          .is_talk = ((rowid >> length_bits) & 1) != 0,
          .words = words_in_class[static_cast<size_t>(rowid & longest_class)]};
}

std::vector<Posting> turn_postings(Database& db, const std::string& term, TermMatch match) {
  return postings_in(db, "turn_postings", term, match);
}

std::vector<Posting> entry_postings(Database& db, const std::string& term, TermMatch match) {
  return postings_in(db, "entry_postings", term, match);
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
