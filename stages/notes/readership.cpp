#include "stages/notes/readership.h"

#include "index/usage.h"

namespace cm {

bool SourceUse::is_read_in_depth() const {
  constexpr double rounding = 1e-9;
  return pulls > 0 ||
         (pages.scroll.value().value_or(0) >= 0.7 - rounding && pages.dwell.value().value_or(0) >= 60 - rounding);
}

Period usage_period(const Settings& settings) {
  const std::int64_t days = settings.integer("notes.usage_days");
  return {.since = days == 0 ? 0 : now() - days * one_day};
}

Readership::Readership(Database& db, const std::vector<NoteFile>& notes, const Period& period)
    : db_(db), period_(period) {
  for (const auto& note : notes) {
    slug_by_name_.emplace(slug_of(note.slug), note.slug);
    slug_by_source_.emplace(note.id(), note.slug);
    sources_by_slug_.emplace(note.slug, note.id());
  }
  for (const auto& note : notes) slug_by_name_.emplace(slug_of(note.title), note.slug);
  for (const auto& row : list_page_views(db, period)) {
    if (const auto slug = slug_of_page(row.page)) pages_by_slug_[*slug].add(row);
  }
}

std::optional<std::string> Readership::slug_of_page(std::string_view page) const {
  for (;; page.remove_prefix(page.find('/') + 1)) {
    const auto found = slug_by_name_.find(slug_of(page));
    if (found != slug_by_name_.end()) return found->second;
    if (!contains(page, "/")) return std::nullopt;
  }
}

SourceUse Readership::of(const std::string& source) const {
  SourceUse use;
  const auto add_recall = [&](const std::string& id) {
    const Usage usage = usage_of(db_, id, period_.since, period_.until);
    use.hits += usage.hits;
    use.pulls += usage.pulls;
  };
  const auto slug = slug_by_source_.find(source);
  if (slug == slug_by_source_.end()) {
    add_recall(source);
    return use;
  }
  for (auto [id, end] = sources_by_slug_.equal_range(slug->second); id != end; ++id) add_recall(id->second);
  if (const auto pages = pages_by_slug_.find(slug->second); pages != pages_by_slug_.end()) use.pages = pages->second;
  return use;
}

}  // namespace cm
