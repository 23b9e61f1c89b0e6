// How the commands show memories, verdicts and what was published.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "stages/gate/admission.h"
#include "stages/mine/drafts.h"
#include "stages/publish/publish.h"
#include "stages/review/by_hand.h"
#include "tools/cli/command.h"

namespace cm::cli {

Json memory_json(index::Database& db, const index::Memory& memory);
void print_memory(const index::Memory& memory);
void print_evidence(const index::Evidence& evidence);
std::string diff_of(const index::FileChange& change);

// Exit::refused if the gate stopped it.
Exit print_admitted(const gate::Admitted& admitted, bool json);

Json to_json(const publish::Publication& publication);
enum class Diffs { shown, left_out };
// Diffs and notes, unless `quiet`. Errors go to standard error in any case, and give Exit::error.
Exit print_publications(const std::vector<publish::Publication>& publications, bool quiet, Diffs diffs = Diffs::shown);

// Publishes after a change by hand, and says so if the project's files are not yet ours to write.
Exit publish_change(index::Store& store, const std::optional<index::Location>& reach, bool json);

// The options that describe a memory given on the command line.

// After the positional argument TEXT.
std::vector<Option> with_remembrance_options(std::vector<Option> options);
review::Remembrance remembrance_from(const Arguments& arguments);

// One indented line for each match that blocks a topic: "cloud-bill §3.3: …".
void print_duplicates(const gate::Judgement& judgement);

// `remark` follows the name of a file that was written.
Exit print_committed(const mine::Committed& result, const std::string& slug, std::string_view remark, bool json);

}  // namespace cm::cli
