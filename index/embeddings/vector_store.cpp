#include "index/embeddings/vector_store.h"

#include <cstring>

#include "base/error.h"
#include "index/scrub.h"

namespace cm::embeddings {
namespace {

// Every row names its model, since a process that still has the last one may be writing too.
constexpr const char* schema = R"(
  PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;
  CREATE TABLE IF NOT EXISTS models (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE);
  CREATE TABLE IF NOT EXISTS texts (hash INTEGER PRIMARY KEY, model INTEGER NOT NULL, vector BLOB NOT NULL);
  CREATE TABLE IF NOT EXISTS sources (id TEXT PRIMARY KEY, model INTEGER NOT NULL, turns INTEGER NOT NULL,
    words INTEGER NOT NULL, width INTEGER NOT NULL, keys BLOB NOT NULL, vectors BLOB NOT NULL);)";
constexpr std::string_view own_model = "(SELECT id FROM models WHERE name = ?1)";

bool tells_of_damage(const Error& error) {
  return contains(error.what(), "not a database") || contains(error.what(), "malformed");
}

}  // namespace

VectorStore::VectorStore(const Places& places, std::string model, bool keeps)
    : model_(std::move(model)), keeps_(keeps) {
  const Path file = index::vectors_file(places);
  if (keeps) make_private_folder(places.data);
  try {
    open(keeps || is_file(file) ? file : Path());
  } catch (const Error& error) {
    if (!tells_of_damage(error)) throw;
    db_.reset();
    if (keeps) index::delete_vectors(places);
    open(keeps ? file : Path());
  }
}

void VectorStore::open(const Path& file) {
  db_ = std::make_unique<index::Database>(file);
  db_->execute_script(schema);
  if (!keeps_ || db_->integer("SELECT id FROM models WHERE name = ?", model_) != 0) return;
  index::Transaction transaction(*db_);
  db_->execute_script("DELETE FROM models; DELETE FROM texts; DELETE FROM sources");
  db_->execute("INSERT INTO models (name) VALUES (?)", model_);
  transaction.commit();
}

std::optional<std::string> VectorStore::text_vector(std::uint64_t text) {
  static const std::string sql = fmt::format("SELECT vector FROM texts WHERE model = {} AND hash = ?2", own_model);
  return db_->query(sql, model_, text).first([](index::Rows& row) { return row.text(); });
}

void VectorStore::save_text_vectors(const std::map<std::uint64_t, std::string>& vectors) {
  if (!keeps_) return;
  index::Transaction transaction(*db_);
  for (const auto& [text, vector] : vectors) {
    db_->execute("REPLACE INTO texts SELECT ?2, id, CAST(?3 AS BLOB) FROM models WHERE name = ?1", model_, text,
                 vector);
  }
  transaction.commit();
}

std::optional<SourceVectors> VectorStore::source_vectors(std::string_view source) {
  static const std::string sql =
      fmt::format("SELECT turns, words, width, keys, vectors FROM sources WHERE model = {} AND id = ?2", own_model);
  index::Rows row = db_->query(sql, model_, source);
  if (!row.next()) return std::nullopt;
  SourceVectors found{row.integer(), row.integer()};
  const auto width = static_cast<size_t>(row.integer());
  const std::string keys = row.text();
  found.table.append(row.text(), width);
  found.keys.resize(found.table.size());
  if (keys.size() != found.keys.size() * sizeof(SourceVectors::Key)) return std::nullopt;
  if (!keys.empty()) std::memcpy(found.keys.data(), keys.data(), keys.size());
  return found;
}

void VectorStore::save_source_vectors(std::string_view source, const SourceVectors& vectors) {
  if (!keeps_) return;
  const std::string_view keys(reinterpret_cast<const char*>(vectors.keys.data()),
                              vectors.keys.size() * sizeof(SourceVectors::Key));
  db_->execute(R"(REPLACE INTO sources SELECT ?2, id, ?3, ?4, ?5, CAST(?6 AS BLOB), CAST(?7 AS BLOB)
                  FROM models WHERE name = ?1)",
               model_, source, vectors.turns, vectors.words, vectors.table.width(), keys, vectors.table.bytes());
}

void VectorStore::remove_source(std::string_view source) {
  if (keeps_) db_->execute("DELETE FROM sources WHERE id = ?", source);
}

std::map<std::string, std::pair<std::int64_t, std::int64_t>> VectorStore::sources() {
  std::map<std::string, std::pair<std::int64_t, std::int64_t>> all;
  index::Rows rows =
      db_->query(fmt::format("SELECT id, turns, words FROM sources WHERE model = {}", own_model), model_);
  while (rows.next()) {
    auto& sizes = all[rows.text()];
    sizes = {rows.integer(), rows.integer()};
  }
  return all;
}

std::int64_t VectorStore::turn_count() {
  return db_->integer(fmt::format("SELECT sum(length(keys)) / ?2 FROM sources WHERE model = {}", own_model), model_,
                      sizeof(SourceVectors::Key));
}

}  // namespace cm::embeddings
