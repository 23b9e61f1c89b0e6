#include "stages/notes/dream_notes.h"

#include <set>

#include "base/error.h"
#include "index/entries.h"
#include "index/usage.h"
#include "stages/notes/note_digest.h"
#include "stages/notes/note_importance.h"
#include "stages/notes/notes.h"
#include "stages/notes/readership.h"

namespace cm {
namespace {

// What is new or redundant depends on the other notes, and so do the concepts, so all entries are made again. One
// that a model or an agent wrote stays.
void write_entries(Store& store, Vocabulary& vocabulary, const std::set<std::string>& just_read) {
  std::vector<NoteFile> notes = find_notes(store);
  std::erase_if(notes, [&](const NoteFile& note) {
    return !just_read.contains(note.id()) && !find_entry(store.db(), note.id());
  });
  const std::vector<Work> works = load_works(notes);

  Transaction transaction(store.db());
  for (const auto& work : works) teach_vocabulary(vocabulary, work);
  std::vector<std::vector<Entry>> entries;
  std::vector<Strings> concepts;
  concepts.reserve(works.size());
  for (const auto& work : works)
    concepts.push_back(entries.emplace_back(digest_work(vocabulary, work)).front().concepts);
  const std::vector<Importance> ratings = rate_works(vocabulary, works, concepts);
  for (size_t index = 0; index < works.size(); ++index) {
    for (auto& entry : entries[index]) {
      entry.importance = ratings[index];
      const auto stored = find_entry(store.db(), entry.source);
      if (!stored || stored->author == entry.author) save_entry(store.db(), entry);
    }
  }
  transaction.commit();
}

}  // namespace

NotesDreamt dream_notes(Store& store, EntryWriter& writer, const std::optional<Location>& selection,
                        std::int64_t limit) {
  NotesDreamt result{.removed = drop_removed_notes(store)};
  std::set<std::string> just_read;
  for (const auto& pending : survey_notes(store, selection)) {
    if (std::ssize(just_read) >= limit) break;
    const Source source = read_note(store, pending).source;
    if (source.error.empty()) just_read.insert(source.id);
    if (!source.error.empty()) warn(source.error);
  }
  result.dreamt = std::ssize(just_read);
  if (result.dreamt + result.removed > 0) write_entries(store, writer.vocabulary(), just_read);
  if (store.access() != Access::rehearse) absorb_noted_use(store.db(), store.places.data);
  refresh_note_usage(store);
  return result;
}

void refresh_note_usage(Store& store) {
  const std::vector<NoteFile> notes = find_notes(store);
  if (notes.empty()) return;
  const Readership readership(store.db(), notes, usage_period(store.settings));
  Transaction transaction(store.db());
  for (const auto& note : notes) {
    auto entry = find_entry(store.db(), note.id());
    if (!entry) continue;
    const SourceUse use = readership.of(note.id());
    entry->importance = with_usage(entry->importance, use.uses(), use.is_read_in_depth());
    save_entry(store.db(), *entry);
  }
  transaction.commit();
}

}  // namespace cm
