#include "stages/notes/notes.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/hash.h"
#include "base/unicode.h"
#include "index/sources.h"
#include "stages/notes/catalogue.h"
#include "stages/notes/text_file.h"

namespace cm {
namespace {

Section section_of(const Passage& passage) {
  return {.id = passage.id, .title = passage.title, .first_line = passage.first_line, .last_line = passage.last_line};
}

std::span<const Passage> passages_named(const Article& article, std::string_view name, const std::string& note) {
  const auto& all = article.passages;
  std::string_view id = trim(name);
  if (id.ends_with('.')) id.remove_suffix(1);
  auto first = std::ranges::find(all, id, &Passage::id);
  if (first == all.end()) {
    first = std::ranges::find_if(all, [wanted = slug_of(name)](const Passage& passage) {
      return !wanted.empty() && (slug_of(passage.anchor) == wanted || slug_of(passage.title) == wanted);
    });
  }
  if (first == all.end()) {
    std::string known;
    for (const auto& passage : all)
      known += fmt::format("\n  {} {}", passage.id, passage.depth == 0 ? "(the opening)" : passage.title);
    fail("{} has no section \"{}\". It has:{}", note, name, known);
  }
  const auto is_after = [&](const Passage& passage) { return first->depth == 0 || passage.depth <= first->depth; };
  return {first, std::find_if(first + 1, all.end(), is_after)};
}

}  // namespace

std::vector<PendingSource> survey_notes(Store& store, const std::optional<Location>& selection) {
  std::vector<PendingSource> pending;
  const Strings without_entry = notes_without_entry(store.db());
  std::map<RowId, Location> locations;
  for (const auto& note : find_notes(store)) {
    const RowId project = note.folder.project;
    if (selection && project != selection->project.id && !is_within(note.file, selection->checkout)) continue;
    const auto stored = find_source(store.db(), note.id());
    SourceState state = SourceState::undreamt;
    if (!stored) {
      state = SourceState::fresh;
    } else if (stored->stamp != note.stamp || stored->file != note.file || stored->project != project) {
      state = SourceState::grown;
    } else if (!contains(without_entry, note.id())) {
      continue;
    }
    if (!locations.contains(project))
      locations[project] = working_location(store.db(), *find_project(store.db(), project));
    pending.push_back({note.as_source(), locations[project], state, note.stamp.size});
  }
  return pending;
}

ReadResult read_note(Store& store, const PendingSource& pending) {
  ReadResult result{.source = pending.source, .bytes = pending.source.stamp.size};
  Source& source = result.source;
  Article article;
  try {
    article = parse_article(read_text_file(source.file));
  } catch (const Error& error) {
    source.error = error.what();
    return result;
  }
  Transaction transaction(store.db());
  purge_source_text(store.db(), source.id);
  for (const auto& passage : article.passages) {
    if (passage.markdown.empty()) continue;
    Turn turn{.source = source.id,
              .fingerprint = static_cast<std::int64_t>(hash64(source.id + "#" + passage.id)),
              .kind = TurnKind::section,
              .origin = Origin::agent,
              .line = passage.first_line,
              .time = source.started != 0 ? source.started : source.ended,
              .text = passage.markdown,
              .detail = passage.depth == 0 ? source.title : passage.title};
    if (add_turn(store.db(), turn)) ++result.new_turns;
  }
  save_source(store.db(), source);
  transaction.commit();
  return result;
}

std::optional<PulledNote> pull_note(Store& store, std::string_view name, std::string_view section) {
  if (contains(name, ":") && !name.starts_with("note:")) return std::nullopt;
  const auto note = note_named(find_notes(store), name);
  if (!note) return std::nullopt;
  const Article article = parse_article(read_text_file(note->file));
  PulledNote pulled{.source = note->as_source()};
  for (const auto& passage :
       section.empty() ? std::span(article.passages) : passages_named(article, section, note->id())) {
    if (passage.markdown.empty()) continue;
    pulled.text += (pulled.text.empty() ? "" : "\n\n") + passage.markdown;
    pulled.sections.push_back(section_of(passage));
  }
  return pulled;
}

std::int64_t drop_removed_notes(Store& store) {
  std::map<std::string, Source> gone;
  for (auto& source : list_note_sources(store.db())) gone.emplace(source.id, source);
  if (gone.empty()) return 0;
  for (const auto& note : find_notes(store)) gone.erase(note.id());
  Transaction transaction(store.db());
  for (const auto& [id, source] : gone) remove_note_source(store.db(), id);
  transaction.commit();
  return std::ssize(gone);
}

}  // namespace cm
