// A commit as a source: its message as one turn, then one `write` for each file that it adds or changes.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "agents/transcript.h"
#include "index/privacy.h"
#include "index/projects.h"

namespace cm::read {

// Changes whenever the checkout's HEAD moves. Nothing if git keeps no log of that.
std::optional<FileStamp> history_stamp(const index::Location& location);

// Of the newest `count` commits, those that say something, as unread sources and oldest first. Starts git.
std::vector<index::Source> find_commits(const index::Location& location, std::int64_t count);

std::unique_ptr<agents::Reading> open_commit(const index::Source& source, const index::PrivacyRules& rules);

}  // namespace cm::read
