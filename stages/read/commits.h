// A commit as a source: its message as one turn, then one `write` for each file that it adds or changes.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "index/projects.h"
#include "stages/read/privacy.h"
#include "stages/read/reading.h"

namespace cm {

inline constexpr std::string_view commit_kind = "commit";

// Changes whenever the checkout's HEAD moves. Nothing if git keeps no log of that.
std::optional<FileStamp> history_stamp(const Location& location);

// Of the newest `count` commits, those that say something, as unread sources and oldest first. Starts git.
std::vector<Source> find_commits(const Location& location, std::int64_t count);

std::unique_ptr<Reading> open_commit(const Source& source, const PrivacyRules& rules);

}  // namespace cm
