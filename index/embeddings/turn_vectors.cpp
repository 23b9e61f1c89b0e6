#include "index/embeddings/turn_vectors.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/hash.h"
#include "base/unicode.h"
#include "index/embeddings/meaning.h"
#include "index/projects.h"
#include "index/search_index.h"
#include "index/sources.h"

namespace cm::embeddings {
namespace {

// A vector of much more than this is the mean of too many things. Words still find the rest of a long message.
constexpr size_t embedded_bytes = 700;

bool is_message(index::TurnKind kind) {
  return kind != index::TurnKind::command && kind != index::TurnKind::write;
}

// Returns how many turns were new to it.
std::int64_t embed_source(index::Database& db, const index::IndexedSource& source, const Meaning& meaning,
                          Encoder& encoder, VectorStore& store) {
  const SourceVectors before = store.source_vectors(source.id).value_or(SourceVectors());
  std::map<std::uint32_t, std::string> rows;
  for (size_t index = 0; index < before.keys.size(); ++index) rows[before.keys[index].text] = before.table.row(index);

  SourceVectors after{source.turns, source.words};
  Strings missing;
  std::uint32_t ordinal = 0;
  for (const auto& turn : index::turns_of(db, source.id)) {
    if (turn.kind == index::TurnKind::read || turn.kind == index::TurnKind::interrupt) continue;
    const std::string text = shorten(turn.text, embedded_bytes);
    if (is_message(turn.kind) && ordinal < source.turns && meaning.understands(text)) {
      after.keys.push_back({ordinal, static_cast<std::uint32_t>(hash64(text))});
      if (rows.try_emplace(after.keys.back().text).second) missing.push_back(text);
    }
    ++ordinal;
  }
  const std::vector<Vector> vectors = missing.empty() ? std::vector<Vector>() : encoder.encode(missing, Role::text);
  for (size_t index = 0; index < missing.size(); ++index) {
    rows[static_cast<std::uint32_t>(hash64(missing[index]))] = packed(vectors[index]);
  }
  for (const auto& key : after.keys) after.table.append_one(rows.at(key.text));
  store.save_source_vectors(source.id, after);
  return std::ssize(missing);
}

// Those whose vectors are missing or out of date, newest first.
std::vector<index::IndexedSource> waiting_sources(index::Database& db, std::optional<index::RowId> project,
                                                  VectorStore& store) {
  const auto done = store.sources();
  std::set<std::string> present;
  for (const auto& source : index::indexed_sources(db, std::nullopt)) present.insert(source.id);
  for (const auto& [id, sizes] : done) {
    if (!present.contains(id)) store.remove_source(id);
  }
  std::vector<index::IndexedSource> sources = index::indexed_sources(db, project);
  std::erase_if(sources, [&](const index::IndexedSource& source) {
    const auto found = done.find(source.id);
    return source.turns == 0 || (found != done.end() && found->second == std::pair(source.turns, source.words));
  });
  std::ranges::stable_sort(sources, std::greater(), &index::IndexedSource::ended);
  return sources;
}

}  // namespace

TurnsEmbedded embed_new_turns(index::Store& store, std::optional<index::RowId> project, const GoOn& go_on) {
  const auto meaning = store.access() == index::Access::rehearse ? nullptr : Meaning::open(store);
  if (!meaning) return {};
  index::Database& db = store.db();
  index::update_search_index(db);
  const std::int64_t most = store.settings.integer("embeddings.turns_per_run");
  TurnsEmbedded done;
  meaning->attempt([&](Encoder& encoder, VectorStore& vectors) {
    auto sources = waiting_sources(db, project, vectors);
    if (encoder.is_remote()) {
      std::erase_if(sources, [&](const auto& source) {
        return !index::is_enrolled(db, index::find_source(db, source.id)->project);
      });
    }
    done.waiting_sources = std::ssize(sources);
    for (const auto& source : sources) {
      if (done.turns >= most) break;
      if (go_on && !go_on(fmt::format("Embedding: {} turns, {} sources to go", done.turns, done.waiting_sources)))
        break;
      done.turns += embed_source(db, source, *meaning, encoder, vectors);
      --done.waiting_sources;
    }
  });
  return done;
}

}  // namespace cm::embeddings
