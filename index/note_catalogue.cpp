#include "index/note_catalogue.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/unicode.h"
#include "index/privacy.h"
#include "text/decoding.h"
#include "text/language.h"

namespace cm::index {
namespace {

constexpr std::int64_t largest_note = std::int64_t{8} << 20U;

void add_markdown_files(const Path& folder, std::vector<Path>& files) {
  std::error_code error;
  for (fs::directory_iterator item(folder, error); !error && item != fs::directory_iterator(); item.increment(error)) {
    const Path& path = item->path();
    const std::string name = path.filename().string();
    if (name.starts_with('.') || name == drafts_folder_name || name == "node_modules") continue;
    if (is_folder(path)) {
      if (std::error_code ignored; !item->is_symlink(ignored)) add_markdown_files(path, files);
    } else if (contains({".md", ".markdown", ".mdx"}, ascii_lower(path.extension().string())) && is_file(path)) {
      files.push_back(path);
    }
  }
  if (error) warn(fmt::format("cannot read the notes in {}: {}", folder.string(), error.message()));
}

// What a path says: "ja/guide/pools/index.md" and "guide/pools.ja.md" are both Japanese and "guide/pools".
struct PathReading {
  std::string locale;
  Path root;  // the enrolled folder, or its parent if it is itself named for a language
  Path work;
};

PathReading read_path(const NoteFile& note) {
  PathReading reading{.root = note.folder.path};
  if (text::locale_named(reading.root.filename().string())) reading.root = reading.root.parent_path();
  for (const auto& part : note.file.parent_path().lexically_relative(reading.root)) {
    if (const auto locale = reading.locale.empty() ? text::locale_named(part.string()) : std::nullopt) {
      reading.locale = *locale;
    } else if (part != ".") {
      reading.work /= part;
    }
  }
  std::string name = note.file.stem().string();
  // After a hyphen, "it" or "de" is more likely a word.
  static const RE2 suffixed(R"((.+?)(?:[._]([a-zA-Z]{2}(?:[-_][a-zA-Z]{2,4})?)|-(en|ja|zh|ko)))");
  std::string base;
  std::string dotted;
  std::string hyphenated;
  if (RE2::FullMatch(name, suffixed, &base, &dotted, &hyphenated) && text::locale_named(dotted + hyphenated)) {
    if (reading.locale.empty()) reading.locale = *text::locale_named(dotted + hyphenated);
    name = base;
  } else if (text::locale_named(name) && !reading.work.empty() && reading.locale.empty()) {
    reading.locale = *text::locale_named(name);
    name = "index";
  }
  if (reading.work.empty() || !contains({"index", "_index", "README", "SKILL"}, name)) reading.work /= name;
  return reading;
}

std::string locale_of(const NoteFile& note, const text::Article& article) {
  if (const auto named = text::locale_named(article.matter.text({"locale", "lang", "language"}))) return *named;
  static const RE2 code("[a-z]{2,3}(-[a-z]{2})?");
  if (auto unlisted = ascii_lower(article.matter.text({"locale", "lang"})); RE2::FullMatch(unlisted, code))
    return unlisted;
  if (auto by_path = read_path(note).locale; !by_path.empty()) return by_path;
  return text::locale_by_script(article.title + article.prose());
}

// Returns false for a note that is to be left out.
bool describe_from_file(NoteFile& note, const PrivacyRules& rules) {
  try {
    if (note.stamp.size > largest_note) fail("{} is larger than {} MiB", note.file.string(), largest_note >> 20U);
    const std::string text = text::read_text_file(note.file);
    if (trim(text).empty() || rules.has_marker(text)) return false;
    const text::Article article = text::parse_article(text);
    if (!article.matter.error.empty()) {
      warn(fmt::format("{}: front matter, {}; read line by line instead", note.file.string(), article.matter.error));
    }
    note.locale = locale_of(note, article);
    note.declared_slug = text::slug_of(article.matter.text({"translationkey", "slug"}));
    note.title = article.title.empty() ? read_path(note).work.filename().string() : article.title;
    note.date =
        parse_time(article.matter.text({"date", "published_at", "pubdate", "created"}).substr(0, 10)).value_or(0);
    return true;
  } catch (const Error& error) {
    warn(fmt::format("{}; the note is left out", error.what()));
    return false;
  }
}

void describe_from_store(NoteFile& note, const Source& source) {
  note.locale = source.cursor["locale"].text();
  note.declared_slug = source.cursor["declared_slug"].text();
  note.title = source.title;
  note.date = source.started;
}

auto reading_order(const NoteFile& note) {
  return std::tuple(note.slug, note.locale != "en", note.locale, note.file);
}

// A work takes its shortest name that no other work in one of its languages wants.
void assign_slugs(std::vector<NoteFile>& notes) {
  struct Group {
    std::vector<NoteFile*> notes;
    Strings names;
  };
  std::map<Path, Group> groups;
  std::ranges::sort(notes, {}, reading_order);
  for (auto& note : notes) {
    const PathReading path = read_path(note);
    Group& group = groups[path.root / path.work];
    if (group.names.empty()) group.names = {path.work.filename(), path.work, path.root.filename() / path.work};
    const bool is_first_declared = std::ranges::all_of(group.notes, &std::string::empty, &NoteFile::declared_slug);
    if (!note.declared_slug.empty() && is_first_declared) group.names.front() = note.declared_slug;
    group.notes.push_back(&note);
  }
  for (size_t step = 0; step < 3; ++step) {
    std::map<std::string, std::set<const Group*>> wanted;
    std::set<std::string> contested;
    for (const auto& [path, group] : groups) {
      for (const auto* note : group.notes) {
        auto& rivals = wanted[note->id()];
        if (rivals.insert(&group); rivals.size() > 1) contested.insert(note->slug);
      }
    }
    for (auto& [path, group] : groups) {
      if (step > 0 && !contested.contains(group.notes.front()->slug)) continue;
      for (auto* note : group.notes) note->slug = to_valid_utf8(group.names[step]);
    }
  }
  std::set<std::string> taken;
  for (auto& note : notes) {
    const std::string slug = note.slug;
    for (int again = 2; !taken.insert(note.id()).second; ++again) note.slug = fmt::format("{}-{}", slug, again);
  }
  std::ranges::sort(notes, {}, reading_order);
}

}  // namespace

Source NoteFile::as_source() const {
  return {.id = id(),
          .kind = std::string(note_kind),
          .project = folder.project,
          .file = file,
          .cwd = folder.path,
          .title = title,
          .started = date,
          .ended = stamp.modified(),
          .stamp = stamp,
          .cursor = Json::object({{"locale", locale}, {"slug", slug}, {"declared_slug", declared_slug}})};
}

std::vector<NoteFile> find_notes(Store& store) {
  const auto folders = list_note_folders(store.db());
  if (folders.empty()) return {};
  std::map<Path, Source> stored;
  for (auto& source : list_note_sources(store.db())) stored.emplace(source.file, source);

  std::vector<NoteFile> notes;
  std::set<Path> seen;
  Privacy privacy(store);
  for (const auto& folder : folders) {
    const PrivacyRules& rules = privacy.rules_in(folder.path, folder.project);
    if (rules.folder_is_excluded) continue;
    std::vector<Path> files;
    add_markdown_files(folder.path, files);
    for (const auto& file : files) {
      if (!seen.insert(file).second || rules.excludes(file.native()) || rules.excludes(real_path(file).native()))
        continue;
      NoteFile note{.file = file, .folder = folder, .stamp = stamp_of(file).value_or(FileStamp())};
      const auto known = stored.find(file);
      if (known != stored.end() && known->second.stamp == note.stamp) {
        describe_from_store(note, known->second);
      } else if (!describe_from_file(note, rules)) {
        continue;
      }
      notes.push_back(std::move(note));
    }
  }
  assign_slugs(notes);
  return notes;
}

std::optional<NoteFile> note_named(const std::vector<NoteFile>& notes, std::string_view name) {
  if (name.starts_with("note:")) name.remove_prefix(note_kind.size() + 1);
  auto found = std::ranges::find(notes, fmt::format("note:{}", name), &NoteFile::id);
  if (found == notes.end()) found = std::ranges::find(notes, name, &NoteFile::slug);
  return found == notes.end() ? std::nullopt : std::optional(*found);
}

const text::Passage* Work::in_lead(const Version& version, const text::Passage& passage) const {
  const auto& leading = versions.front().article.passages;
  const auto& own = version.article.passages;
  if (std::ranges::equal(own, leading, {}, &text::Passage::anchor, &text::Passage::anchor))
    return &leading[static_cast<size_t>(&passage - own.data())];
  const auto same_anchor = std::ranges::find(leading, passage.anchor, &text::Passage::anchor);
  if (same_anchor != leading.end()) return &*same_anchor;
  // Without anchors only the same outline shows which is which.
  if (!std::ranges::equal(own, leading, {}, &text::Passage::id, &text::Passage::id)) return nullptr;
  return &*std::ranges::find(leading, passage.id, &text::Passage::id);
}

std::vector<Work> load_works(const std::vector<NoteFile>& notes) {
  std::vector<Work> works;
  for (const auto& note : notes) {
    if (works.empty() || works.back().slug != note.slug) works.push_back({.slug = note.slug});
    works.back().versions.push_back({note, text::parse_article(text::read_text_file(note.file))});
  }
  return works;
}

}  // namespace cm::index
