// How much a source is used: our own recall, and the imported page views of a note.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "index/page_views.h"
#include "stages/dream/importance.h"
#include "stages/notes/catalogue.h"

namespace cm {

struct SourceUse {
  std::int64_t hits = 0;
  std::int64_t pulls = 0;
  PageViews pages;

  // For the rubric, in which ten uses earn both points: ten views are one use.
  std::int64_t uses() const { return hits + pages.views / 10; }
  bool is_read_in_depth() const;
};

// The period of the setting notes.usage_days.
Period usage_period(const Settings& settings);

class Readership {
 public:
  // `db` must outlive it.
  Readership(Database& db, const std::vector<NoteFile>& notes, const Period& period);

  // For a note, of all its translations together.
  SourceUse of(const std::string& source) const;
  // The slug of the note that a page is, or nothing.
  std::optional<std::string> slug_of_page(std::string_view page) const;

 private:
  Database& db_;
  Period period_;
  std::map<std::string, std::string> slug_by_name_;
  std::map<std::string, std::string> slug_by_source_;
  std::multimap<std::string, std::string> sources_by_slug_;
  std::map<std::string, PageViews> pages_by_slug_;
};

}  // namespace cm
