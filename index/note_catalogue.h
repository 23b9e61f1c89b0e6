// Which notes there are, and what each is called. It looks at the files, so it is right between dreams too.
#pragma once

#include <string>
#include <vector>

#include "index/notes.h"
#include "index/store.h"
#include "text/article.h"

namespace cm::index {

inline constexpr std::string_view drafts_folder_name = "_drafts";

struct NoteFile {
  Path file;
  NoteFolder folder;
  FileStamp stamp;
  std::string locale;
  std::string slug;           // the same for all translations of a work, and for no other note
  std::string declared_slug;  // in the front matter
  std::string title;
  Time date = 0;

  std::string id() const { return "note:" + locale + "/" + slug; }
  Source as_source() const;
};

// Every note of every enrolled folder but the private and excluded ones, by slug, English first. Warns of a file that
// it cannot use.
std::vector<NoteFile> find_notes(Store& store);

// By its id, LOCALE/SLUG, or the slug alone for the leading translation.
std::optional<NoteFile> note_named(const std::vector<NoteFile>& notes, std::string_view name);

// A note's translations with their texts. The first leads: the English one, if there is one.
struct Work {
  struct Version {
    NoteFile note;
    text::Article article;
  };
  std::string slug;
  std::vector<Version> versions;

  // The passage of the leading version that one of a translation stands for, if that can be told.
  const text::Passage* in_lead(const Version& version, const text::Passage& passage) const;
};
std::vector<Work> load_works(const std::vector<NoteFile>& notes);

}  // namespace cm::index
