#include "stages/dream/note_digest.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>

#include "text/cues.h"
#include "text/data_points.h"

namespace cm::dream {
namespace {

constexpr size_t concepts_of_section = 6;
constexpr size_t most_data_points = 40;

// "Step 2: Sending queue (in-memory buffering)" gives "Sending queue" and "in-memory buffering".
Strings parts_of_heading(std::string heading) {
  static const RE2 markup("[`*]|^[^\\pL\\pN\"“]+");
  static const RE2 numbering(R"(^(?:\d+(?:\.\d+)*(?:[.)、．-]\s*|\s+)|[\pL-]+ ?#?\d+ ?[:：.—–-]\s*))");
  static const RE2 separator(R"([:：]\s|[：（）()]|\s[—–-]\s)");
  RE2::GlobalReplace(&heading, markup, "");
  RE2::Replace(&heading, numbering, "");
  RE2::GlobalReplace(&heading, separator, "\n");
  Strings parts;
  for (const auto part : split_lines(heading)) {
    if (!trim(part).empty()) parts.emplace_back(trim(part));
  }
  return parts;
}

bool is_name(const std::string& part) {
  constexpr size_t most_words = 5;
  constexpr size_t most_bytes = 60;
  return split(part, ' ').size() <= most_words && part.size() <= most_bytes && !text::terms_of(part).empty() &&
         !parse_number(part) && !text::has_sign("stock_heading", part) && !text::has_sign("sentence_heading", part);
}

void teach_heading(index::Vocabulary& vocabulary, const std::string& leading, const std::string& translated) {
  const Strings names = parts_of_heading(leading);
  const Strings aliases = parts_of_heading(translated);
  for (size_t index = 0; index < names.size(); ++index) {
    if (!is_name(names[index])) continue;
    // Where only the translation is a known spelling, the heading is another name of that concept.
    const bool is_parallel = aliases.size() == names.size();
    if (is_parallel && vocabulary.knows(aliases[index]) && !vocabulary.knows(names[index])) {
      vocabulary.learn_alias(names[index], aliases[index]);
    } else if (is_parallel) {
      vocabulary.learn_alias(aliases[index], vocabulary.learn(names[index]));
    }
  }
}

Strings tags_of(const text::Article& article) {
  Strings tags;
  for (const auto& item : article.matter.list({"tags", "topics", "keywords"})) {
    for (const auto tag : split(item, ',')) {
      if (is_name(one_line(tag))) tags.push_back(one_line(tag));
    }
  }
  return tags;
}

void add_missing(Strings& list, const Strings& items, size_t limit = std::string::npos) {
  for (const auto& item : items) {
    if (list.size() < limit && !contains(list, item)) list.push_back(item);
  }
}

Strings named_in_heading(const index::Vocabulary& vocabulary, const std::string& heading) {
  Strings concepts;
  for (const auto& part : parts_of_heading(heading)) {
    if (is_name(part)) add_missing(concepts, {vocabulary.canonical(part)});
  }
  add_missing(concepts, vocabulary.concepts_in(heading));
  return concepts;
}

// The work's own subject comes first, then what it mentions most.
Strings main_concepts(const index::Vocabulary& vocabulary, const index::Work::Version& lead) {
  Strings concepts = named_in_heading(vocabulary, lead.note.title);
  for (const auto& tag : tags_of(lead.article)) add_missing(concepts, {vocabulary.canonical(tag)});
  add_missing(concepts, vocabulary.concepts_in(lead.article.prose()), concepts.size() + concepts_of_section);
  return concepts;
}

Strings section_concepts(const index::Vocabulary& vocabulary, const text::Passage& passage, const Strings& of_work) {
  Strings concepts = named_in_heading(vocabulary, passage.title);
  add_missing(concepts, vocabulary.concepts_in(passage.prose()), concepts_of_section);
  if (concepts.empty()) add_missing(concepts, of_work, 1);
  if (concepts.empty() && !passage.title.empty()) concepts.push_back(vocabulary.canonical(passage.title));
  return concepts;
}

std::vector<text::DataPoint> data_points_of(const text::Article& article) {
  std::vector<text::DataPoint> points;
  std::set<std::string> seen;
  for (const auto& passage : article.passages) {
    for (const auto& paragraph : passage.paragraphs) {
      for (auto& point : text::data_points_in(paragraph)) {
        if (points.size() < most_data_points && seen.insert(point.value).second) points.push_back(std::move(point));
      }
    }
  }
  return points;
}

}  // namespace

void teach_vocabulary(index::Vocabulary& vocabulary, const index::Work& work) {
  const index::Work::Version& lead = work.versions.front();
  for (const auto& tag : tags_of(lead.article)) vocabulary.learn(tag);
  for (const auto& version : work.versions) {
    teach_heading(vocabulary, lead.note.title, version.note.title);
    for (const auto& passage : version.article.passages) {
      if (const text::Passage* leading = work.in_lead(version, passage))
        teach_heading(vocabulary, leading->title, passage.title);
    }
  }
}

std::vector<index::Entry> digest_work(const index::Vocabulary& vocabulary, const index::Work& work) {
  const Strings main = main_concepts(vocabulary, work.versions.front());
  Strings all = main;
  std::map<const text::Passage*, Strings> concepts_by_passage;
  std::vector<index::Entry> entries;
  for (const auto& version : work.versions) {
    index::Entry entry{.source = version.note.id(),
                       .slug = work.slug,
                       .locale = version.note.locale,
                       .thesis = text::thesis_of(version.article),
                       .data_points = data_points_of(version.article)};
    if (entry.thesis.empty()) entry.thesis = version.note.title;
    for (const auto& passage : version.article.passages) {
      if (passage.depth == 0) continue;
      const text::Passage* leading = work.in_lead(version, passage);
      const text::Passage& original = leading != nullptr ? *leading : passage;
      Strings& concepts = concepts_by_passage[&original];
      if (concepts.empty()) concepts = section_concepts(vocabulary, original, main);
      entry.sections.push_back({passage.id, passage.title, concepts, passage.first_line, passage.last_line});
      add_missing(all, concepts);
    }
    entries.push_back(std::move(entry));
  }
  for (auto& entry : entries) entry.concepts = all;
  return entries;
}

}  // namespace cm::dream
