#include "stages/read/notes.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/hash.h"
#include "index/note_catalogue.h"
#include "index/purge.h"
#include "index/sources.h"
#include "text/decoding.h"

namespace cm::read {
namespace {

index::Section section_of(const text::Passage& passage) {
  return {.id = passage.id, .title = passage.title, .first_line = passage.first_line, .last_line = passage.last_line};
}

std::span<const text::Passage> passages_named(const text::Article& article, std::string_view name,
                                              const std::string& note) {
  const auto& all = article.passages;
  const std::string_view id = without_full_stop(trim(name));
  auto first = std::ranges::find(all, id, &text::Passage::id);
  if (first == all.end()) {
    first = std::ranges::find_if(all, [wanted = text::slug_of(name)](const text::Passage& passage) {
      return !wanted.empty() && (text::slug_of(passage.anchor) == wanted || text::slug_of(passage.title) == wanted);
    });
  }
  if (first == all.end()) {
    std::string known;
    for (const auto& passage : all)
      known += fmt::format("\n  {} {}", passage.id, passage.depth == 0 ? "(the opening)" : passage.title);
    fail("{} has no section \"{}\". It has:{}", note, name, known);
  }
  const auto is_after = [&](const text::Passage& passage) {
    return first->depth == 0 || passage.depth <= first->depth;
  };
  return {first, std::find_if(first + 1, all.end(), is_after)};
}

}  // namespace

std::vector<PendingSource> survey_notes(index::Store& store, const std::optional<index::Location>& selection) {
  std::vector<PendingSource> pending;
  const Strings without_entry = index::notes_without_entry(store.db());
  std::map<index::RowId, index::Location> locations;
  for (const auto& note : index::find_notes(store)) {
    const index::RowId project = note.folder.project;
    if (selection && project != selection->project.id && !is_within(note.file, selection->checkout)) continue;
    const auto stored = index::find_source(store.db(), note.id());
    SourceState state = SourceState::undreamt;
    if (!stored) {
      state = SourceState::fresh;
    } else if (stored->stamp != note.stamp || stored->file != note.file || stored->project != project) {
      state = SourceState::grown;
    } else if (!contains(without_entry, note.id())) {
      continue;
    }
    if (!locations.contains(project))
      locations[project] = index::working_location(store.db(), *index::find_project(store.db(), project));
    pending.push_back({note.as_source(), locations[project], state, note.stamp.size});
  }
  return pending;
}

ReadResult read_note(index::Store& store, const PendingSource& pending) {
  ReadResult result{.source = pending.source, .bytes = pending.source.stamp.size};
  index::Source& source = result.source;
  text::Article article;
  try {
    article = text::parse_article(text::read_text_file(source.file));
  } catch (const Error& error) {
    source.error = error.what();
    return result;
  }
  index::Transaction transaction(store.db());
  index::purge_source_text(store.db(), source.id);
  for (const auto& passage : article.passages) {
    if (passage.markdown.empty()) continue;
    index::Turn turn{.source = source.id,
                     .fingerprint = static_cast<std::int64_t>(hash64(source.id + "#" + passage.id)),
                     .kind = index::TurnKind::section,
                     .origin = index::Origin::agent,
                     .line = passage.first_line,
                     .time = source.started != 0 ? source.started : source.ended,
                     .text = passage.markdown,
                     .detail = passage.depth == 0 ? source.title : passage.title};
    index::add_turn(store.db(), turn);
  }
  index::save_source(store.db(), source);
  transaction.commit();
  return result;
}

std::optional<PulledNote> pull_note(index::Store& store, std::string_view name, std::string_view section) {
  if (contains(name, ":") && !name.starts_with("note:")) return std::nullopt;
  const auto note = index::note_named(index::find_notes(store), name);
  if (!note) return std::nullopt;
  const text::Article article = text::parse_article(text::read_text_file(note->file));
  PulledNote pulled{.source = note->as_source()};
  for (const auto& passage :
       section.empty() ? std::span(article.passages) : passages_named(article, section, note->id())) {
    if (passage.markdown.empty()) continue;
    pulled.text += (pulled.text.empty() ? "" : "\n\n") + passage.markdown;
    pulled.sections.push_back(section_of(passage));
  }
  return pulled;
}

std::int64_t drop_removed_notes(index::Store& store) {
  std::map<std::string, index::Source> gone;
  for (auto& source : index::list_note_sources(store.db())) gone.emplace(source.id, source);
  if (gone.empty()) return 0;
  for (const auto& note : index::find_notes(store)) gone.erase(note.id());
  index::Transaction transaction(store.db());
  for (const auto& [id, source] : gone) index::remove_note_source(store.db(), id);
  transaction.commit();
  return std::ssize(gone);
}

}  // namespace cm::read
