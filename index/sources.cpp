#include "index/sources.h"

#include <algorithm>
#include <bit>
#include <map>

#include "base/error.h"
#include "index/retention.h"
#include "text/cues.h"

namespace cm::index {
namespace {

template <typename ReadCursor>
Source read_source_with(Rows& row, ReadCursor read_cursor) {
  return {.id = row.text(),
          .kind = row.text(),
          .project = row.integer(),
          .file = row.text(),
          .parent = row.text(),
          .cwd = row.text(),
          .branch = row.text(),
          .title = row.text(),
          .started = row.integer(),
          .ended = row.integer(),
          .stamp = {row.integer(), row.integer()},
          .cursor = read_cursor(),
          .skipped_lines = row.integer(),
          .error = row.text(),
          .hidden = row.flag(),
          .extractor = row.small_integer(),
          .dreamt_to = row.integer()};
}

Source read_source(Rows& row) {
  return read_source_with(row, [&] { return row.json(); });
}

Turn read_turn(Rows& row) {
  return {.id = row.integer(),
          .source = row.text(),
          .fingerprint = row.integer(),
          .kind = row.named<TurnKind>(),
          .origin = row.named<Origin>(),
          .outcome = row.named<Outcome>(),
          .line = row.integer(),
          .time = row.integer(),
          .text = thawed(row.text()),
          .detail = row.text()};
}

}  // namespace

void save_source(Database& db, const Source& source) {
  db.execute("INSERT OR REPLACE INTO sources VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", source.id,
             source.kind, source.project, source.file, source.parent, source.cwd, source.branch, source.title,
             source.started, source.ended, source.stamp.size, source.stamp.modified_ns, source.cursor,
             source.skipped_lines, source.error, source.hidden, source.extractor, source.dreamt_to);
}

std::optional<Source> find_source(Database& db, std::string_view id) {
  return db.query("SELECT * FROM sources WHERE id = ?", id).first(read_source);
}

std::vector<Source> list_sources(Database& db, std::optional<RowId> project) {
  if (!project) return db.query("SELECT * FROM sources ORDER BY started, id").all(read_source);
  return db.query("SELECT * FROM sources WHERE project = ? ORDER BY started, id", *project).all(read_source);
}

std::vector<Source> list_source_outlines(Database& db, std::optional<RowId> project) {
  std::map<std::string, Json> parsed;
  return db
      .query(
          fmt::format(R"(SELECT id, kind, project, file, parent, cwd, branch, title, started, ended, size, modified_ns,
                              iif(cursor = 'null', cursor,
                                  json_object('version', cursor -> 'version', 'bundled', cursor -> 'bundled')),
                              skipped_lines, error, hidden, extractor, dreamt_to
                            FROM sources WHERE {} ORDER BY started, id)",
                      project ? "project = ?" : "? = 0"),
          project.value_or(0))
      .all([&](Rows& row) {
        return read_source_with(row, [&] {
          const auto [cursor, is_new] = parsed.try_emplace(row.text());
          if (is_new) cursor->second = Json::parse(cursor->first, "a cursor");
          return cursor->second;
        });
      });
}

Time newest_source_time(Database& db, RowId project) {
  return db.integer("SELECT max(ended) FROM sources WHERE project = ?", project);
}

std::map<std::string, Time> newest_source_time_by_kind(Database& db, RowId project) {
  const auto rows =
      db.query("SELECT kind, max(ended) FROM sources WHERE project = ? GROUP BY kind", project).all([](Rows& row) {
        return std::pair{row.text(), row.integer()};
      });
  return {rows.begin(), rows.end()};
}

std::vector<Source> children_of(Database& db, std::string_view id) {
  return db.query("SELECT * FROM sources WHERE parent = ? AND parent != '' ORDER BY started, id", id).all(read_source);
}

Source resolve_source(Database& db, std::string_view name) {
  if (auto exact = find_source(db, name)) return *exact;
  const auto found = db.query(R"(SELECT * FROM sources WHERE ?1 != '' AND (
                                   parent = '' AND id NOT LIKE '%~in-%' AND (instr(id, ?1) = 1 OR instr(id, kind || ':' || ?1) = 1)
                                   OR id IN (SELECT id FROM entries WHERE body ->> 'slug' = ?1)) LIMIT 2)",
                              name)
                         .all(read_source);
  if (found.empty()) fail("there is no source \"{}\"; `cm list-needs-dreaming` and `cm entry` list them", name);
  if (found.size() > 1) fail("\"{}\" names several sources, such as {} and {}", name, found[0].id, found[1].id);
  return found.front();
}

Strings undreamt_sources(Database& db, int extractor_version) {
  return db
      .query(R"(SELECT id FROM sources s WHERE NOT hidden AND cwd != ''
                AND (extractor < ? OR EXISTS (SELECT 1 FROM turns WHERE source = s.id AND id > s.dreamt_to)))",
             extractor_version)
      .texts();
}

void forget_unread(Database& db, const Path& file) {
  db.execute("DELETE FROM sources WHERE project = 0 AND cwd = '' AND NOT hidden AND file = ?", file);
}

void move_evidence(Database& db, std::string_view source, const Path& file) {
  db.execute("UPDATE evidence SET file = ? WHERE source = ?", file, source);
}

void tie_source(Database& db, std::string_view source, std::string_view tie) {
  db.execute("INSERT OR IGNORE INTO source_ties VALUES (?, ?)", source, tie);
}

Strings tied_sources(Database& db, std::string_view source) {
  return db
      .query(R"(WITH RECURSIVE family (id) AS (
                  VALUES (?) UNION SELECT other.source FROM family JOIN source_ties own ON own.source = family.id
                                   JOIN source_ties other ON other.tie = own.tie)
                SELECT id FROM family)",
             source)
      .texts();
}

// One step is enough, since hiding a source hides all that is tied to it.
bool is_any_hidden(Database& db, const Strings& ties) {
  return std::any_of(ties.begin(), ties.end(), [&](const auto& tie) {
    return db.integer("SELECT 1 FROM source_ties JOIN sources ON id = source WHERE tie = ? AND hidden", tie) != 0;
  });
}

bool add_turn(Database& db, Turn& turn) {
  if (add_turns(db, turn.source, {&turn, 1}) == 0) return false;
  turn.id = db.last_row_id();
  return true;
}

std::int64_t add_turns(Database& db, std::string_view source, std::span<const Turn> turns) {
  // Each statement opens every index anew.
  constexpr size_t most_together = 32;
  std::int64_t added = 0;
  while (!turns.empty()) {
    const size_t count = std::bit_floor(std::min(turns.size(), most_together));
    const Strings rows(count, "(NULL, ?1, ?, ?, ?, ?, ?, ?, ?, ?)");
    Rows insert = db.query("INSERT OR IGNORE INTO turns VALUES " + join(rows, ", "), source);
    for (const Turn& turn : turns.first(count)) {
      insert.bind_next(turn.fingerprint, turn.kind, turn.origin, turn.outcome, turn.line, turn.time, turn.text,
                       turn.detail);
    }
    insert.next();
    added += db.changed_rows();
    turns = turns.subspan(count);
  }
  return added;
}

std::optional<Turn> find_turn(Database& db, RowId id) {
  return db.query("SELECT * FROM turns WHERE id = ?", id).first(read_turn);
}

std::vector<Turn> turns_of(Database& db, std::string_view source) {
  return db.query("SELECT * FROM turns WHERE source = ? ORDER BY id", source).all(read_turn);
}

std::vector<Turn> acts_of(Database& db, std::string_view source) {
  return db
      .query(R"(SELECT id, source, fingerprint, kind, origin, outcome, line, time, iif(kind = 'reply', '', text), detail
                FROM turns WHERE source = ? AND kind NOT IN ('read', 'brief') ORDER BY id)",
             source)
      .all(read_turn);
}

std::vector<Turn> latest_typed_turns(Database& db, RowId project, std::int64_t most) {
  return db
      .query(R"(SELECT * FROM turns INDEXED BY turns_typed_by_source
                WHERE source IN (SELECT id FROM sources WHERE project = ?) AND origin = 'person'
                AND kind IN ('prompt', 'refusal', 'answer') AND outcome != 'rewound'
                ORDER BY time DESC, fingerprint LIMIT ?)",
             project, most)
      .all(read_turn);
}

std::vector<Turn> prompts_of(Database& db, RowId project) {
  return db
      .query(
          R"(SELECT t.id, source, t.origin, outcome, line, time, text, detail
               FROM sources s CROSS JOIN turns t INDEXED BY turns_typed_by_source ON source = s.id
               WHERE project = ? AND t.kind IN ('prompt', 'refusal', 'answer') AND +t.kind = 'prompt' AND s.kind != 'commit')",
          project)
      .all([](Rows& row) {
        return Turn{.id = row.integer(),
                    .source = row.text(),
                    .origin = row.named<Origin>(),
                    .outcome = row.named<Outcome>(),
                    .line = row.integer(),
                    .time = row.integer(),
                    .text = row.text(),
                    .detail = row.text()};
      });
}

bool has_turns(Database& db, std::string_view source) {
  return db.integer("SELECT 1 FROM turns WHERE source = ? LIMIT 1", source) != 0;
}

std::vector<Turn> typed_turns_of(Database& db, std::string_view source) {
  return db
      .query(R"(SELECT * FROM turns INDEXED BY turns_typed_by_source
                WHERE source = ? AND kind IN ('prompt', 'refusal', 'answer') ORDER BY id)",
             source)
      .all(read_turn);
}

std::string_view reply_before(std::span<const Turn> turns, size_t index) {
  if (turns[index].kind == TurnKind::answer) return turns[index].detail;
  for (; index > 0 && !turns[index - 1].is_typed(); --index) {
    if (turns[index - 1].kind == TurnKind::reply) return turns[index - 1].text;
  }
  return {};
}

const Turn* refused_call(std::span<const Turn> turns, size_t index) {
  for (; index > 0 && !turns[index - 1].is_typed() && turns[index - 1].kind != TurnKind::reply; --index) {
    if (turns[index - 1].outcome == Outcome::refused) return &turns[index - 1];
  }
  return nullptr;
}

bool accepts_reply(const Turn& turn) {
  static const text::Patterns accepts("data/model/accepts.txt");
  return turn.kind == TurnKind::answer || accepts.match(turn.text);
}

}  // namespace cm::index
