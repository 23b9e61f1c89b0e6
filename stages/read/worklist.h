// The survey under way: what the store has, and what has been found pending so far.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "stages/read/read.h"

namespace cm::read {

class Worklist {
 public:
  Worklist(index::Store& open_store, const std::optional<index::Location>& selection);

  // These give null if there is none. Stored sources are outlines, which add() fills in.
  const index::Source* stored(std::string_view id) const;
  const index::Source* stored_from(std::string_view file) const;
  const PendingSource* listed(const std::string& id) const;
  const std::vector<index::Source>& all_stored() const { return stored_; }

  // Does nothing if one of that id is listed.
  void add(PendingSource pending);
  // Gives a location to each that lacks one, and drops those that are excluded or of a project that is not selected.
  void place_in_projects();

  // The selection as it now stands: what a transcript tells may merge its project with another.
  std::optional<index::Location> selection();
  void note_remote(const std::string& source, const std::string& remote) { remotes_[source] = remote; }

  index::Store& store;
  index::Privacy privacy;
  Survey survey;

 private:
  bool is_excluded(PendingSource& pending);
  void locate(PendingSource& pending);

  const std::optional<index::Location>& selection_;
  index::ProjectFinder finder_;
  std::vector<index::Source> stored_;
  std::unordered_map<std::string_view, const index::Source*> by_id_;
  std::unordered_map<std::string_view, const index::Source*> by_file_;
  std::unordered_map<std::string, size_t> positions_;
  std::unordered_map<std::string, std::string> remotes_;
};

// On a store that is only read, a project may have no id yet.
bool is_same_project(const index::Project& a, const index::Project& b);

// The two halves of a survey. The second also looks in the checkouts that the first one found.
void survey_transcripts(Worklist& list);
void survey_checkouts(Worklist& list);

}  // namespace cm::read
