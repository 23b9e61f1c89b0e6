#include "stages/dream/note_entries.h"

#include <set>

#include "index/entries.h"
#include "stages/dream/note_digest.h"
#include "stages/dream/note_importance.h"

namespace cm::dream {

// What is new or redundant depends on the other notes, and so do the concepts, so all entries are made again. One
// that a model or an agent wrote stays.
void write_note_entries(index::Store& store, index::Vocabulary& vocabulary, const std::set<std::string>& just_read) {
  std::vector<index::NoteFile> notes = index::find_notes(store);
  std::erase_if(notes, [&](const index::NoteFile& note) {
    return !just_read.contains(note.id()) && !index::find_entry(store.db(), note.id());
  });
  const std::vector<index::Work> works = index::load_works(notes);

  index::Transaction transaction(store.db());
  for (const auto& work : works) teach_vocabulary(vocabulary, work);
  std::vector<std::vector<index::Entry>> entries;
  std::vector<Strings> concepts;
  concepts.reserve(works.size());
  for (const auto& work : works)
    concepts.push_back(entries.emplace_back(digest_work(vocabulary, work)).front().concepts);
  const std::vector<index::Importance> ratings = rate_works(vocabulary, works, concepts);
  for (size_t index = 0; index < works.size(); ++index) {
    for (auto& entry : entries[index]) {
      entry.importance = ratings[index];
      const auto stored = index::find_entry(store.db(), entry.source);
      if (!stored || stored->author == entry.author) index::save_entry(store.db(), entry);
    }
  }
  transaction.commit();
}

void refresh_note_usage(index::Store& store) {
  const std::vector<index::NoteFile> notes = index::find_notes(store);
  if (notes.empty()) return;
  const Readership readership(store.db(), notes, {});
  index::Transaction transaction(store.db());
  for (const auto& note : notes) {
    auto entry = index::find_entry(store.db(), note.id());
    if (!entry) continue;
    const SourceUse use = readership.of(note.id());
    entry->importance = index::with_usage(entry->importance, use.uses(), use.is_read_in_depth());
    index::save_entry(store.db(), *entry);
  }
  transaction.commit();
}

}  // namespace cm::dream
