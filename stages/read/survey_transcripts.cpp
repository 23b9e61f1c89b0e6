#include <algorithm>

#include "agents/bundle.h"
#include "agents/transcript.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/job_queue.h"
#include "index/purge.h"
#include "index/sources.h"
#include "stages/read/worklist.h"

namespace cm::read {
namespace {

// Two files may claim one id. The second is a source of its own, in which the shared turns count as replays.
std::string free_id(const Worklist& list, const std::string& id, const std::string& file) {
  const index::Source* stored = list.stored(id);
  const bool taken = stored != nullptr && stored->file != file && is_file(stored->file) && !agents::is_bundled(*stored);
  return taken || list.listed(id) != nullptr ? fmt::format("{}~{}", id, hash_hex(file, 8)) : id;
}

// It was hidden before it was ever read. Only now do we learn what its forks look like.
void note_hidden(index::Store& store, const PendingSource& pending) {
  if (store.access() == index::Access::read) return;
  for (const auto& tie : pending.ties) index::tie_source(store.db(), pending.source.id, tie);
  index::hide_source(store, pending.source.id, pending.source.file);
}

void look_at_new(Worklist& list, const agents::Format& format, const std::string& file, const agents::Head& head) {
  const FileStamp stamp = stamp_of(file).value_or(FileStamp());
  PendingSource pending{.source = agents::source_from(format, file, head),
                        .unread_bytes = stamp.size,
                        .modified_ns = stamp.modified_ns,
                        .ties = agents::ties_of(format, head)};
  index::Source& source = pending.source;
  source.id = free_id(list, source.id, file);
  const index::Source* stored = list.stored(source.id);
  if ((stored != nullptr && stored->hidden) || list.privacy.is_switched_off(source.id)) {
    return note_hidden(list.store, pending);
  }
  if (stored != nullptr && !stored->cwd.empty()) {
    // It was moved, archived or compressed, or known only from a history file.
    source = *stored;
    source.file = file;
    source.error.clear();
    pending.state = SourceState::grown;
  }
  if (!head.remote.empty()) list.note_remote(source.id, head.remote);
  list.add(std::move(pending));
}

void look_at_unreadable(Worklist& list, const agents::Format& format, const std::string& file, const Error& error) {
  const index::Source* known = list.stored_from(file);
  std::string id = fmt::format("{}:{}", format.kind, Path(file).stem().string());
  if (const index::Source* same = list.stored(id); same != nullptr && same->hidden) return;
  // It must not take the place of a source that was read.
  if (list.stored(id) != nullptr || list.listed(id) != nullptr) id += "~" + hash_hex(file, 8);
  list.add({.source = {.id = known != nullptr ? known->id : id,
                       .kind = std::string(format.kind),
                       .file = file,
                       .error = error.what()},
            .state = SourceState::failed});
}

// Returns whether the file is as it was when it was read.
bool look_again(Worklist& list, const index::Source& source) {
  const FileStamp stamp = stamp_of(source.file).value_or(FileStamp());
  if (stamp == source.stamp && source.error.empty() && !agents::is_outdated(source)) return true;
  list.add({.source = source,
            .state = source.error.empty() ? SourceState::grown : SourceState::failed,
            .unread_bytes = stamp.size >= source.stamp.size ? stamp.size - source.stamp.size : stamp.size,
            .modified_ns = stamp.modified_ns});
  return false;
}

void look_in_folder(Worklist& list, const agents::Format& format, const Path& folder) {
  const auto selection = list.selection();
  const Strings files = agents::find_transcripts(format, folder);
  const auto is_new = [](const index::Source* known) {
    return known == nullptr || (!known->hidden && known->cwd.empty());
  };
  // Only its first lines tell a file's project, so a dream in one project reads those of all the others.
  JobQueue<std::optional<agents::Head>> heads;
  for (const auto& file : files) {
    if (is_new(list.stored_from(file))) heads.add([&] { return agents::read_head(format, file); });
  }
  for (const auto& file : files) {
    const index::Source* known = list.stored_from(file);
    if (is_new(known)) {
      try {
        if (const auto head = heads.take()) look_at_new(list, format, file, *head);
      } catch (const Error& error) {
        look_at_unreadable(list, format, file, error);
      }
    } else if (!known->hidden && look_again(list, *known) && (!selection || selection->project.id == known->project)) {
      ++list.survey.files_found;
    }
  }
}

// An exclusion that names a transcript outlives it.
bool is_transcript_excluded(Worklist& list, const agents::Bundled& bundled) {
  try {
    const index::PrivacyRules& rules = list.privacy.rules_in(bundled.head.cwd, 0);
    return rules.excludes(bundled.transcript.native()) || std::ranges::any_of(rules.excluded, [&](const auto& pattern) {
             return pattern.ends_with(bundled.head.id + ".jsonl");
           });
  } catch (const Error&) {
    return false;  // it fails again when the source is placed, and is named then
  }
}

void look_at_bundled(Worklist& list, const agents::Format& format, const Path& file, agents::Bundled bundled) {
  PendingSource pending{.source = agents::source_from(format, file, bundled),
                        .unread_bytes = bundled.stamp.size,
                        .modified_ns = bundled.stamp.modified_ns,
                        .ties = agents::ties_of(format, bundled.head)};
  if (list.privacy.is_switched_off(pending.source.id)) return note_hidden(list.store, pending);
  if (const index::Source* stored = list.stored(pending.source.id)) {
    if (stored->stamp == bundled.stamp && stored->error.empty()) {
      const auto selection = list.selection();
      if (!selection || selection->project.id == stored->project) ++list.survey.files_found;
      return;
    }
    pending.source = *stored;
    pending.source.file = file;
    pending.state = stored->error.empty() ? SourceState::grown : SourceState::failed;
  }
  if (!pending.source.cwd.is_absolute() || is_transcript_excluded(list, bundled)) return;
  pending.bundled = std::make_shared<agents::Bundled>(std::move(bundled));
  list.add(std::move(pending));
}

// After the agent's transcripts, since a conversation that has one is left to it.
void look_in_bundle(Worklist& list, const agents::Format& format) {
  if (format.bundle.file == nullptr) return;
  const Path file = format.bundle.file(list.store.places);
  if (format.folders == nullptr) list.survey.looked_in.push_back(file);
  if (!is_file(file)) return;
  const auto is_wanted = [&](std::string_view name) {
    const std::string id = fmt::format("{}:{}", format.kind, name);
    const index::Source* stored = list.stored(id);
    return list.listed(id) == nullptr && (stored == nullptr || agents::is_bundled(*stored));
  };
  try {
    for (auto& bundled : format.bundle.list(file, is_wanted)) look_at_bundled(list, format, file, std::move(bundled));
  } catch (const Error& error) {
    warn(fmt::format("cannot read the conversations in {}: {}", file.string(), error.what()));
  }
}

// A subagent belongs where its parent was launched, wherever it worked itself.
void inherit_folder(const Worklist& list, index::Source& source) {
  if (source.parent.empty()) return;
  const PendingSource* listed = list.listed(source.parent);
  const index::Source* parent = listed != nullptr ? &listed->source : list.stored(source.parent);
  if (parent != nullptr && !parent->cwd.empty()) {
    source.cwd = parent->cwd;
    source.branch = parent->branch;
  }
}

}  // namespace

void survey_transcripts(Worklist& list) {
  for (const agents::Format& format : agents::transcript_formats()) {
    for (const Path& folder : format.folders != nullptr ? format.folders(list.store.places) : std::vector<Path>()) {
      list.survey.looked_in.push_back(folder);
      look_in_folder(list, format, folder);
    }
    look_in_bundle(list, format);
  }
  for (auto& pending : list.survey.pending) inherit_folder(list, pending.source);
  list.place_in_projects();
  list.survey.files_found += static_cast<std::int64_t>(list.survey.pending.size());
}

}  // namespace cm::read
