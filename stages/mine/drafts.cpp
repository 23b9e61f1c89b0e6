#include "stages/mine/drafts.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/error.h"
#include "base/unicode.h"
#include "index/ideas.h"
#include "index/note_catalogue.h"
#include "index/runs.h"
#include "text/article.h"
#include "text/markdown.h"
#include "text/redact.h"

namespace cm::mine {
namespace {

constexpr size_t largest_draft = size_t{4} << 20U;
// A shorter chunk, such as a closing fence, may well come twice on purpose.
constexpr size_t shortest_repeat = 16;

void check_slug(std::string_view slug) {
  static const RE2 plain(R"([\pL\pN][\pL\pN\pM_-]*(?:\.[\pL\pN][\pL\pN\pM_-]*)*)");
  if (slug.size() > 240 || !RE2::FullMatch(std::string(slug), plain)) {
    fail("\"{}\" is no slug: use letters, digits and hyphens, as in pool-sizing", shorten(slug, 80));
  }
}

bool is_retry(const Strings& chunks, std::string_view chunk) {
  if (chunks.empty()) return false;
  const auto is_same = [&](const std::string& earlier) { return trim(earlier) == trim(chunk); };
  return is_same(chunks.back()) || (trim(chunk).size() >= shortest_repeat && std::ranges::any_of(chunks, is_same));
}

std::string joined(const Strings& chunks) {
  std::string text;
  for (const auto& chunk : chunks) {
    const bool needs_own_line =
        chunk.starts_with("# ") || chunk.starts_with("##") || chunk.starts_with("```") || text.ends_with("---");
    if (needs_own_line && !text.empty() && !text.ends_with('\n') && !chunk.starts_with('\n')) text += "\n\n";
    text += chunk;
  }
  return text;
}

text::Article validated(std::string_view slug, const std::string& text) {
  if (!is_valid_utf8(text) || text.find('\0') != std::string::npos) fail("the draft {} is not UTF-8 text", slug);
  text::Article article = text::parse_article(text);
  const auto refuse = [&](std::string_view cause) {
    fail(
        "the draft {} {}. Its chunks are kept: append the rest, replace one with --chunk N, or start again with "
        "--restart",
        slug, cause);
  };
  if (!article.matter.error.empty()) refuse("has wrong front matter at " + article.matter.error);
  if (article.matter.lines == 0 && (text.starts_with("---\n") || text.starts_with("+++\n")))
    refuse("has front matter that is never closed");
  if (text::unclosed_fence(text)) refuse("has a code fence that is never closed");
  const auto is_empty = [](const text::Passage& passage) { return passage.paragraphs.empty() && passage.code.empty(); };
  if (std::ranges::all_of(article.passages, is_empty)) refuse("has no text");
  return article;
}

// Throws if it is a link that leads out of the project, unless the user's settings name it.
Path drafts_folder(const index::Store& store, const index::Location& location) {
  if (const std::string chosen = store.settings.text("notes.drafts_folder"); !chosen.empty()) {
    return location.checkout / store.places.expand(chosen);
  }
  Path folder = location.checkout / index::drafts_folder_name;
  if (!is_within(real_path(folder), real_path(location.checkout))) {
    fail("{} leads out of the project; if you mean it to, name it in the setting notes.drafts_folder", folder.string());
  }
  return folder;
}

}  // namespace

Path draft_file(const index::Store& store, const index::Location& location, std::string_view slug) {
  check_slug(slug);
  return drafts_folder(store, location) / fmt::format("{}.md", slug);
}

Path free_draft_file(const index::Store& store, const index::Location& location, std::string_view slug) {
  Path file = draft_file(store, location, slug);
  if (is_taken(file)) fail("{} exists and is never overwritten; choose another slug, or move the file", file.string());
  return file;
}

void create_file(index::Store& store, const Path& file, const std::string& content) {
  if (is_taken(file) || (store.access() != index::Access::rehearse && !swap_file(file, std::nullopt, content))) {
    fail("{} exists and is never overwritten", file.string());
  }
  index::log_file_change(store.db(), {file, std::nullopt, content});
}

Appended append_to_draft(index::Store& store, const index::Location& location, std::string_view slug,
                         std::string_view chunk, std::optional<size_t> number) {
  free_draft_file(store, location, slug);
  if (trim(chunk).empty()) fail("there is no chunk on standard input");
  const std::string text = text::redact(replace_all(without_bom(chunk), "\r\n", "\n"));
  index::Transaction transaction(store.db());
  Strings chunks = index::draft_chunks(store.db(), location.project.id, slug);
  if (number && (*number == 0 || *number > chunks.size() + 1))
    fail("the next chunk of {} is number {}, not {}", slug, chunks.size() + 1, *number);

  const bool was_cut_short = !chunks.empty() && !chunks.back().ends_with('\n') &&
                             chunks.back().size() >= shortest_repeat && text.starts_with(chunks.back());
  if (!number && was_cut_short) number = chunks.size();
  const bool was_retry = number ? *number <= chunks.size() : is_retry(chunks, text);
  if (!was_retry) chunks.push_back(text);
  if (number) chunks[*number - 1] = text;
  const size_t bytes = joined(chunks).size();
  if (bytes > largest_draft) fail("the draft {} would be larger than {} MiB", slug, largest_draft >> 20U);
  index::save_draft_chunks(store.db(), location.project.id, slug, chunks);
  transaction.commit();
  return {was_retry, chunks.size(), bytes};
}

void discard_draft(index::Store& store, const index::Location& location, std::string_view slug) {
  index::save_draft_chunks(store.db(), location.project.id, slug, {});
}

Committed commit_draft(index::Store& store, const index::Vocabulary& vocabulary, const index::Location& location,
                       std::string_view slug, std::string_view idea_name) {
  free_draft_file(store, location, slug);
  const Strings chunks = index::draft_chunks(store.db(), location.project.id, slug);
  if (chunks.empty())
    fail("there is no draft {0}: `cm draft-append {0}` takes its text, and `cm draft-outline` needs none", slug);
  const auto idea = idea_name.empty() ? idea_named(store, location, slug) : topic_named(store, location, idea_name);
  Committed committed = commit_text(store, vocabulary, location, slug, joined(chunks), idea);
  if (committed.judgement.allows()) discard_draft(store, location, slug);
  return committed;
}

// An open idea is what a draft is written from, so it blocks nothing. Nor does the draft's own, once its file is gone.
Committed judge_draft(gate::TopicGate& gate, index::Store& store, const index::Location& location,
                      const text::Article& draft, std::optional<index::Idea> own) {
  gate::Judgement judgement = gate.check_draft(draft);
  std::erase_if(judgement.matches, [&](const gate::Match& match) {
    const auto idea = match.kind == gate::MatchKind::pool_dup ? idea_named(store, location, match.id) : std::nullopt;
    if (!idea) return false;
    const bool is_open = idea->status == index::Status::pending;
    if (!own && is_open && match.relation == index::Verdict::duplicate) own = idea;
    return is_open || (own && idea->id == own->id);
  });
  if (std::ranges::count(judgement.matches, index::Verdict::duplicate, &gate::Match::relation) > 0) return {judgement};
  judgement.verdict = index::Verdict::fresh;
  return {.judgement = judgement, .closed = own};
}

Committed commit_text(index::Store& store, const index::Vocabulary& vocabulary, const index::Location& location,
                      std::string_view slug, std::string text, const std::optional<index::Idea>& own) {
  const Path file = free_draft_file(store, location, slug);
  // A secret may have been split between two chunks.
  text = text::redact(text);
  if (!text.ends_with('\n')) text += '\n';
  text::Article article = validated(slug, text);
  if (text::slug_of(article.title).empty()) article.title = own ? own->title : replace_all(slug, "-", " ");
  gate::TopicGate gate(store, vocabulary, location);
  Committed result = judge_draft(gate, store, location, article, own);
  if (!result.judgement.allows()) return result;

  // A draft that came from no idea is recorded as one, so that its topic is not proposed again.
  index::Idea idea = result.closed.value_or(index::Idea{.id = index::idea_id(location.project, article.title),
                                                        .project = location.project.id,
                                                        .title = article.title,
                                                        .angle = text::thesis_of(article),
                                                        .added = now()});
  idea.status = index::Status::superseded;
  index::Transaction transaction(store.db());
  index::save_idea(store.db(), idea);
  create_file(store, file, text);
  transaction.commit();
  result.file = file;
  return result;
}

std::string slug_of_idea(const index::Idea& idea) {
  return text::slug_of(shorten(text::slug_of(idea.title), 200));
}

std::optional<index::Idea> idea_named(index::Store& store, const index::Location& location, std::string_view name) {
  for (auto& idea : index::list_ideas(store.db(), location.project.id)) {
    if (idea.id == name || slug_of_idea(idea) == text::slug_of(name)) return idea;
  }
  return std::nullopt;
}

index::Idea topic_named(index::Store& store, const index::Location& location, std::string_view name) {
  const auto idea = idea_named(store, location, name);
  if (!idea) fail("there is no idea \"{}\"; `cm ideas-list` shows the pool", name);
  return *idea;
}

}  // namespace cm::mine
