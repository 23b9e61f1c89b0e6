#include "tools/cli/memory_output.h"

#include "base/diff.h"
#include "base/error.h"
#include "base/unicode.h"
#include "index/memories.h"
#include "index/record_json.h"
#include "tools/cli/output.h"

namespace cm {
namespace {

std::string diff_of(const FileChange& change) {
  return unified_diff(short_path(change.file), change.before, change.after);
}

}  // namespace

Json memory_json(Database& db, const Memory& memory) {
  return to_json(memory, find_project(db, memory.project).value_or(Project()), evidence_of(db, memory.id));
}

void print_memory(const Memory& memory) {
  say("{}  {:<13}{}: {}", memory.id, name_of(memory.category), memory.key, memory.value);
}

void print_evidence(const Evidence& evidence) {
  const std::string place =
      evidence.file.empty() ? "" : fmt::format(", {}:{}", short_path(evidence.file), evidence.line);
  say("  \"{}\"", shorten(one_line(evidence.quote), 400));
  say("    {}, {}, {}{}", name_of(evidence.origin), evidence.time == 0 ? "undated" : format_date(evidence.time),
      evidence.source, place);
}

Exit print_admitted(const Admitted& admitted, bool json) {
  const Memory& memory = admitted.memory;
  if (json) {
    print_json(to_json(admitted));
  } else if (admitted.fate == Fate::active) {
    say("Remembered as {}: {}", memory.id, memory.value);
  } else if (admitted.fate == Fate::confirmed) {
    say("Duplicate of {} ({}), which gains this as evidence: {}", memory.id, name_of(memory.status), memory.value);
  } else if (admitted.fate == Fate::blocked) {
    say("Blocked as a duplicate: {}\n  {}", memory.reason,
        instruction_match(admitted.judgement, Verdict::duplicate)->text);
    say("To publish it all the same: cm review accept {}", memory.id);
  } else if (admitted.fate == Fate::pending) {
    say("In the pool as {}: {}\nTo publish it: cm review accept {}", memory.id, memory.reason, memory.id);
  } else {
    say("Not published: {} is {} ({}): {}", memory.id, name_of(memory.status), memory.reason, memory.value);
  }
  return admitted.was_stopped() ? Exit::refused : Exit::done;
}

Json to_json(const Publication& publication) {
  const auto change_json = [](const FileChange& change) {
    return Json::object({{"file", change.file.native()}, {"diff", diff_of(change)}});
  };
  return Json::object({{"target", text_or_null(publication.target.native())},
                       {"why", publication.why},
                       {"lines", publication.lines},
                       {"left_out", publication.left_out},
                       {"changes", Json::array_of(publication.changes, change_json)},
                       {"notes", publication.notes},
                       {"skipped", text_or_null(publication.skipped)},
                       {"error", text_or_null(publication.error)}});
}

Exit print_publications(const std::vector<Publication>& publications, bool quiet) {
  Exit exit = Exit::done;
  for (const auto& publication : publications) {
    if (!publication.skipped.empty()) warn(publication.skipped);
    if (!publication.error.empty()) {
      fmt::print(stderr, "cm: {}\n", publication.error);
      exit = Exit::error;
    }
    if (quiet) continue;
    for (const auto& note : publication.notes) print_line(note);
    for (const auto& change : publication.changes) print_diff(diff_of(change));
    if (publication.changes.empty() || publication.lines == 0) continue;
    say("{} in {}, chosen because {}.", count_of(publication.lines, "memory"), short_path(publication.target),
        publication.why);
    if (publication.left_out > 0)
      say("{} more are over the budget and left to topic files and recall.", publication.left_out);
  }
  return exit;
}

Exit publish_change(Store& store, const std::optional<Location>& reach, bool json) {
  const std::vector<Publication> publications = publish(store, reach);
  if (!json && reach && !is_enrolled(store.db(), reach->project.id)) {
    say("No file is written until you run `cm dream` or `cm publish` in this project.");
  }
  return print_publications(publications, json);
}

}  // namespace cm
