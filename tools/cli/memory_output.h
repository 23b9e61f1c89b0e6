// How the commands show memories, verdicts and what was published.
#pragma once

#include <vector>

#include "stages/gate/admission.h"
#include "stages/publish/publish.h"
#include "tools/cli/command.h"

namespace cm {

Json memory_json(Database& db, const Memory& memory);
void print_memory(const Memory& memory);
void print_evidence(const Evidence& evidence);

// Exit::refused if the gate stopped it.
Exit print_admitted(const Admitted& admitted, bool json);

Json to_json(const Publication& publication);
// Diffs and notes, unless `quiet`. Errors go to standard error in any case, and give Exit::error.
Exit print_publications(const std::vector<Publication>& publications, bool quiet);

// Publishes after a change by hand, and says so if the project's files are not yet ours to write.
Exit publish_change(Store& store, const std::optional<Location>& reach, bool json);

}  // namespace cm
