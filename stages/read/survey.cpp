#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "base/error.h"
#include "base/hash.h"
#include "index/sources.h"
#include "stages/read/read.h"
#include "stages/read/transcript.h"

namespace cm {
namespace {

// On a store that is only read, a project may have no id yet.
bool is_same(const Project& a, const Project& b) {
  return (a.id != 0 && a.id == b.id) || a.root == b.root || (!a.remote.empty() && a.remote == b.remote);
}

class Surveyor {
 public:
  Surveyor(Store& store, const std::optional<Location>& selection)
      : store_(store), selection_(selection), finder_(store), privacy_(store), stored_(list_sources(store.db())) {
    for (const Source& source : stored_) {
      by_id_[source.id] = &source;
      by_file_[source.file.native()] = &source;
    }
  }

  Survey run(int extractor_version) {
    for (const Format& format : transcript_formats()) {
      for (const Path& folder : format.folders(store_.places)) {
        survey_.looked_in.push_back(folder);
        for (const auto& file : find_transcripts(format, folder)) look_at(format, file);
      }
    }
    for (const auto& id : undreamt_sources(store_.db(), extractor_version)) {
      const auto stored = by_id_.find(id);
      if (stored != by_id_.end() && !listed_.contains(id)) list({*stored->second, {}, SourceState::undreamt});
    }
    place_in_projects();
    std::sort(survey_.pending.begin(), survey_.pending.end(), [](const PendingSource& a, const PendingSource& b) {
      // A fork starts when its original did, and was written later.
      return std::tuple(a.state == SourceState::failed, a.source.started, a.modified_ns,
                        std::string_view(a.source.id)) <
             std::tuple(b.state == SourceState::failed, b.source.started, b.modified_ns, std::string_view(b.source.id));
    });
    return std::move(survey_);
  }

 private:
  void look_at(const Format& format, const std::string& file) {
    const auto known = by_file_.find(file);
    if (known != by_file_.end() && known->second->hidden) return;
    if (known != by_file_.end() && !known->second->cwd.empty()) return look_again(*known->second);
    try {
      if (const auto head = read_head(format, file)) look_at_new(format, file, *head);
    } catch (const Error& error) {
      // Its project is not known, so it is named in every one.
      const std::string name = Path(file).stem();
      const std::string id =
          known != by_file_.end() ? known->second->id : free_id(fmt::format("{}:{}", format.kind, name), file);
      if (by_id_.contains(id) && by_id_[id]->hidden) return;
      list(
          {{.id = id, .kind = std::string(format.kind), .file = file, .error = error.what()}, {}, SourceState::failed});
    }
  }

  void look_again(const Source& source) {
    const FileStamp stamp = stamp_of(source.file).value_or(FileStamp());
    if (stamp == source.stamp && source.error.empty()) {
      if (!selection_ || selection_->project.id == source.project) ++survey_.files_found;
      return;
    }
    const std::int64_t unread = stamp.size >= source.stamp.size ? stamp.size - source.stamp.size : stamp.size;
    list({source, {}, source.error.empty() ? SourceState::grown : SourceState::failed, unread, stamp.modified_ns});
  }

  // Two files may claim one id. The second is a source of its own, in which the shared turns count as replays.
  std::string free_id(const std::string& id, const std::string& file) const {
    const auto stored = by_id_.find(id);
    const bool taken = stored != by_id_.end() && stored->second->file != file && is_file(stored->second->file);
    return taken || listed_.contains(id) ? fmt::format("{}~{}", id, hash_hex(file, 8)) : id;
  }

  void look_at_new(const Format& format, const std::string& file, const Head& head) {
    PendingSource pending{.source = source_from(format, file, head), .ties = ties_of(format, head)};
    Source& source = pending.source;
    const std::string id = source.id = free_id(source.id, file);
    const FileStamp stamp = stamp_of(file).value_or(FileStamp());
    pending.unread_bytes = stamp.size;
    pending.modified_ns = stamp.modified_ns;
    if (const auto stored = by_id_.find(id); stored != by_id_.end() && !stored->second->cwd.empty()) {
      source = *stored->second;  // it was moved, archived or compressed
      source.error.clear();
      pending.state = SourceState::grown;
    }
    if (!head.remote.empty()) remotes_[head.cwd] = head.remote;
    source.file = file;
    if ((by_id_.contains(id) && by_id_[id]->hidden) || privacy_.is_switched_off(id)) return note_hidden(pending);
    list(std::move(pending));
  }

  // It was hidden before it was ever read. Only now do we learn what its forks look like.
  void note_hidden(const PendingSource& pending) {
    if (store_.access() == Access::read) return;
    const Source& source = pending.source;
    Transaction transaction(store_.db());
    for (const auto& tie : pending.ties) tie_source(store_.db(), source.id, tie);
    hide_source(store_, source.id, source.file);
    transaction.commit();
  }

  void list(PendingSource pending) {
    listed_[pending.source.id] = survey_.pending.size();
    survey_.pending.push_back(std::move(pending));
  }

  // A subagent belongs where its parent was launched, wherever it worked itself.
  void inherit_folder(Source& source) {
    if (source.parent.empty()) return;
    if (const auto listed = listed_.find(source.parent); listed != listed_.end()) {
      if (const Path& cwd = survey_.pending[listed->second].source.cwd; !cwd.empty()) source.cwd = cwd;
    } else if (const auto stored = by_id_.find(source.parent); stored != by_id_.end() && !stored->second->cwd.empty()) {
      source.cwd = stored->second->cwd;
    }
  }

  bool is_excluded(PendingSource& pending) {
    try {
      return privacy_.excludes(pending.source);
    } catch (const Error& error) {
      pending.state = SourceState::failed;
      pending.source.error = error.what();
      return false;
    }
  }

  void locate(PendingSource& pending) {
    Source& source = pending.source;
    if (source.cwd.empty()) return;
    pending.location = finder_.locate(source.cwd, remotes_[source.cwd]);
    const auto stored = source.project == 0 ? std::nullopt : find_source(store_.db(), source.id);
    // A stored source keeps its project, whatever has since become of its folder.
    if (stored && stored->project != 0 && stored->project != pending.location.project.id) {
      if (const auto project = find_project(store_.db(), stored->project)) pending.location.project = *project;
    }
    source.project = pending.location.project.id;
  }

  void place_in_projects() {
    auto& all = survey_.pending;
    for (auto& pending : all) inherit_folder(pending.source);
    std::erase_if(all, [&](PendingSource& pending) { return is_excluded(pending); });
    // Twice, since what a later source tells may merge the project of an earlier one.
    for (const auto& pending : all) {
      if (!pending.source.cwd.empty()) finder_.locate(pending.source.cwd, remotes_[pending.source.cwd]);
    }
    for (auto& pending : all) locate(pending);
    const Project wanted = selection_ ? finder_.locate(selection_->checkout).project : Project();
    std::erase_if(all, [&](PendingSource& pending) {
      const bool elsewhere = selection_ && !pending.source.cwd.empty() && !is_same(pending.location.project, wanted);
      return elsewhere || is_excluded(pending);
    });
    survey_.files_found += std::count_if(
        all.begin(), all.end(), [](const PendingSource& pending) { return pending.state != SourceState::undreamt; });
  }

  Store& store_;
  const std::optional<Location>& selection_;
  ProjectFinder finder_;
  Privacy privacy_;
  const std::vector<Source> stored_;
  std::unordered_map<std::string_view, const Source*> by_id_;
  std::unordered_map<std::string_view, const Source*> by_file_;
  std::unordered_map<std::string, size_t> listed_;        // by id, the position in the survey
  std::unordered_map<std::string, std::string> remotes_;  // by folder, as transcripts tell them
  Survey survey_;
};

}  // namespace

Survey survey_sources(Store& store, const std::optional<Location>& selection, int extractor_version) {
  return Surveyor(store, selection).run(extractor_version);
}

std::string nothing_found_message(const Survey& survey) {
  return "found no transcripts; looked in " + join({survey.looked_in.begin(), survey.looked_in.end()}, ", ");
}

}  // namespace cm
