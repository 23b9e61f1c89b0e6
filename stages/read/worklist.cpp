#include "stages/read/worklist.h"

#include <algorithm>
#include <tuple>

#include "base/error.h"
#include "index/sources.h"
#include "stages/read/notes.h"
#include "stages/read/visits.h"

namespace cm::read {

bool is_same_project(const index::Project& a, const index::Project& b) {
  if (a.id != 0 && b.id != 0) return a.id == b.id;
  return (a.id == b.id && a.root.native() == b.root.native()) || (!a.remote.empty() && a.remote == b.remote);
}

Worklist::Worklist(index::Store& open_store, const std::optional<index::Location>& selection)
    : store(open_store),
      privacy(store),
      selection_(selection),
      finder_(store),
      stored_(index::list_source_outlines(store.db())) {
  for (const index::Source& source : stored_) {
    by_id_[source.id] = &source;
    if (!is_visit(source)) by_file_[source.file.native()] = &source;
  }
}

const index::Source* Worklist::stored(std::string_view id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : found->second;
}

const index::Source* Worklist::stored_from(std::string_view file) const {
  const auto found = by_file_.find(file);
  return found == by_file_.end() ? nullptr : found->second;
}

const PendingSource* Worklist::listed(const std::string& id) const {
  const auto found = positions_.find(id);
  return found == positions_.end() ? nullptr : &survey.pending[found->second];
}

void Worklist::add(PendingSource pending) {
  if (!positions_.try_emplace(pending.source.id, survey.pending.size()).second) return;
  if (const index::Source* outline = stored(pending.source.id);
      outline != nullptr && outline->cursor == pending.source.cursor) {
    pending.source.cursor = index::find_source(store.db(), outline->id).value_or(index::Source()).cursor;
  }
  survey.pending.push_back(std::move(pending));
}

std::optional<index::Location> Worklist::selection() {
  if (!selection_) return std::nullopt;
  return store.access() == index::Access::read ? *selection_ : finder_.locate(selection_->checkout);
}

bool Worklist::is_excluded(PendingSource& pending) {
  try {
    return privacy.excludes(pending.source);
  } catch (const Error& error) {
    pending.state = SourceState::failed;
    pending.source.error = error.what();
    return false;
  }
}

void Worklist::locate(PendingSource& pending) {
  index::Source& source = pending.source;
  if (source.cwd.empty()) return;
  pending.location = finder_.locate_conversation(source, remotes_[source.id],
                                                 pending.modified_ns == 0 ? now() : pending.modified_ns / 1'000'000);
  // A stored source keeps its project, whatever has since become of its folder.
  const auto known = source.project == 0 ? std::nullopt : index::find_source(store.db(), source.id);
  if (const auto project = index::find_project(store.db(), known ? known->project : source.project))
    pending.location.project = *project;
  source.project = pending.location.project.id;
}

void Worklist::place_in_projects() {
  auto& all = survey.pending;
  // Before locating, which would record an excluded folder as a project.
  std::erase_if(all, [&](PendingSource& pending) { return is_excluded(pending); });
  // What exists or names its remote comes first, since it may be the project of a folder that is gone.
  for (const auto& pending : all) {
    const std::string& remote = remotes_[pending.source.id];
    if (is_folder(pending.source.cwd) || !remote.empty()) finder_.locate(pending.source.cwd, remote);
  }
  for (auto& pending : all) locate(pending);
  const auto wanted = selection();
  std::erase_if(all, [&](PendingSource& pending) {
    // A file that cannot be read has no known project, so it is named in every one.
    const bool elsewhere =
        wanted && !pending.source.cwd.empty() && !is_same_project(pending.location.project, wanted->project);
    return elsewhere || is_excluded(pending);
  });
  positions_.clear();
  for (size_t index = 0; index < all.size(); ++index) positions_[all[index].source.id] = index;
}

Survey survey_sources(index::Store& store, const std::optional<index::Location>& selection, int extractor_version) {
  Worklist list(store, selection);
  survey_transcripts(list);
  survey_checkouts(list);
  for (const auto& id : index::undreamt_sources(store.db(), extractor_version)) {
    const index::Source* source = list.stored(id);
    if (source != nullptr && source->kind != index::note_kind)
      list.add({.source = *source, .state = SourceState::undreamt});
  }
  list.place_in_projects();
  for (auto& note : survey_notes(store, list.selection())) list.add(std::move(note));

  // A fork starts when its original did, and was written later.
  const auto order = [](const PendingSource& pending) {
    return std::tuple(pending.state == SourceState::failed, pending.source.started, pending.modified_ns,
                      std::string_view(pending.source.id));
  };
  std::sort(list.survey.pending.begin(), list.survey.pending.end(),
            [&](const PendingSource& a, const PendingSource& b) { return order(a) < order(b); });
  return std::move(list.survey);
}

std::string nothing_found_message(const Survey& survey) {
  return "found no transcripts; looked in " + join({survey.looked_in.begin(), survey.looked_in.end()}, ", ");
}

}  // namespace cm::read
