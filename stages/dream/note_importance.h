#pragma once

#include <map>
#include <string>
#include <vector>

#include "index/importance.h"
#include "index/note_catalogue.h"
#include "index/notes.h"
#include "index/vocabulary.h"

namespace cm::dream {

// Rates each work against those written before it, without usage. `concepts` are each work's, the main ones first.
std::vector<index::Importance> rate_works(const index::Vocabulary& vocabulary, const std::vector<index::Work>& works,
                                          const std::vector<Strings>& concepts);

// How much a source is used: our own recall, and the imported page views of a note.

struct SourceUse {
  std::int64_t hits = 0;
  std::int64_t pulls = 0;
  index::PageViews pages;

  // For the rubric, in which ten uses earn both points: ten views are one use.
  std::int64_t uses() const { return hits + pages.views / 10; }
  bool is_read_in_depth() const;
};

class Readership {
 public:
  // `db` must outlive it.
  Readership(index::Database& db, const std::vector<index::NoteFile>& notes, const index::Period& period);

  // For a note, of all its translations together.
  SourceUse of(const std::string& source) const;
  // The slug of the note that a page is, or nothing.
  std::optional<std::string> slug_of_page(std::string_view page) const;

 private:
  index::Database& db_;
  index::Period period_;
  std::map<std::string, std::string> slug_by_name_;
  std::map<std::string, std::string> slug_by_source_;
  std::multimap<std::string, std::string> sources_by_slug_;
  std::map<std::string, index::PageViews> pages_by_slug_;
};

}  // namespace cm::dream
