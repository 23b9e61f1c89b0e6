#include "tools/cli/memory_output.h"

#include "base/diff.h"
#include "base/error.h"
#include "base/unicode.h"
#include "index/memories.h"
#include "index/record_json.h"
#include "tools/cli/output.h"

namespace cm::cli {
Json memory_json(index::Database& db, const index::Memory& memory) {
  return to_json(memory, index::find_project(db, memory.project).value_or(index::Project()),
                 index::evidence_of(db, memory.id));
}

std::string diff_of(const index::FileChange& change) {
  return unified_diff(short_path(change.file), change.before, change.after);
}

void print_memory(const index::Memory& memory) {
  say("{}  {:<13}{}: {}", memory.id, name_of(memory.category), memory.key, memory.value);
}

void print_evidence(const index::Evidence& evidence) {
  const std::string place =
      evidence.file.empty() ? "" : fmt::format(", {}:{}", short_path(evidence.file), evidence.line);
  say("  \"{}\"", shorten(one_line(evidence.quote), 400));
  say("    {}, {}, {}{}", name_of(evidence.origin), evidence.time == 0 ? "undated" : format_date(evidence.time),
      evidence.source, place);
}

Exit print_admitted(const gate::Admitted& admitted, bool json) {
  const index::Memory& memory = admitted.memory;
  if (json) {
    print_json(to_json(admitted));
  } else if (admitted.fate == gate::Fate::active) {
    say("Remembered as {}: {}", memory.id, memory.value);
  } else if (admitted.fate == gate::Fate::confirmed) {
    say("Duplicate of {} ({}), which gains this as evidence: {}", memory.id, name_of(memory.status()), memory.value);
  } else if (admitted.fate == gate::Fate::blocked) {
    say("Blocked as a duplicate: {}\n  {}", memory.standing.explanation, memory.standing.instruction.text);
    say("To publish it all the same: cm review accept {}", memory.id);
  } else if (admitted.fate == gate::Fate::pending) {
    say("In the inbox as {}: {}\nTo publish it: cm review accept {}", memory.id, memory.standing.explanation,
        memory.id);
  } else {
    say("Not published: {} is {} ({}): {}", memory.id, name_of(memory.status()), memory.standing.explanation,
        memory.value);
  }
  return admitted.was_stopped() ? Exit::refused : Exit::done;
}

Json to_json(const publish::Publication& publication) {
  const auto change_json = [](const index::FileChange& change) {
    return Json::object({{"file", change.file.native()}, {"diff", diff_of(change)}});
  };
  return Json::object({{"target", index::text_or_null(publication.target.native())},
                       {"why", publication.why},
                       {"lines", publication.lines},
                       {"left_out", publication.left_out},
                       {"changes", Json::array_of(publication.changes, change_json)},
                       {"notes", publication.notes},
                       {"skipped", index::text_or_null(publication.skipped)},
                       {"error", index::text_or_null(publication.error)}});
}

Exit print_publications(const std::vector<publish::Publication>& publications, bool quiet, Diffs diffs) {
  Exit exit = Exit::done;
  for (const auto& publication : publications) {
    if (!publication.skipped.empty()) warn(publication.skipped);
    if (!publication.error.empty()) {
      fmt::print(stderr, "cm: {}\n", publication.error);
      exit = Exit::error;
    }
    if (quiet) continue;
    for (const auto& note : publication.notes) print_line(note);
    for (const auto& change : publication.changes) {
      if (diffs == Diffs::shown) print_diff(diff_of(change));
    }
    if (publication.changes.empty() || publication.lines == 0) continue;
    say("{} in {}, chosen because {}.", count_of(publication.lines, "memory"), short_path(publication.target),
        publication.why);
    if (publication.left_out > 0)
      say("{} more are over the budget and left to topic files and recall.", publication.left_out);
  }
  return exit;
}

Exit publish_change(index::Store& store, const std::optional<index::Location>& reach, bool json) {
  const std::vector<publish::Publication> publications = publish::publish(store, reach);
  if (!json && reach && !index::is_enrolled(store.db(), reach->project.id)) {
    say("No file is written until you run `cm dream` or `cm publish` in this project.");
  }
  return print_publications(publications, json);
}

std::vector<Option> with_remembrance_options(std::vector<Option> options) {
  options.push_back({"--key", "A few words that label the line", "KEY"});
  options.push_back({"--category", join(all_names<index::Category>(), ", "), "CATEGORY"});
  options.push_back({"--scope", "session, workspace, project (the default), team or global", "SCOPE"});
  options.push_back({"--paths", "The files that it is about, as globs; gives the workspace scope", "GLOB..."});
  return options;
}

review::Remembrance remembrance_from(const Arguments& arguments) {
  review::Remembrance request{.text = arguments.text("TEXT"),
                              .origin = review::is_run_by_agent() ? index::Origin::agent : index::Origin::person,
                              .scope = arguments.choice("--scope", index::Scope::project),
                              .key = arguments.text("--key"),
                              .paths = arguments.list("--paths")};
  if (arguments.has("--category")) request.category = arguments.choice("--category", index::Category::conventions);
  return request;
}

void print_duplicates(const gate::Judgement& judgement) {
  for (const auto& match : judgement.matches) {
    if (match.relation == index::Verdict::fresh) continue;
    say("  {}{}: {}{}", match.slug, match.section.empty() ? "" : " §" + match.section, match.text,
        match.why.empty() ? "" : " (" + match.why + ")");
  }
}

Exit print_committed(const mine::Committed& result, const std::string& slug, std::string_view remark, bool json) {
  const bool written = result.judgement.allows();
  if (json) {
    print_json(to_json(result.judgement)
                   .set("slug", slug)
                   .set("file", index::text_or_null(result.file.native()))
                   .set("closed", result.closed ? Json(result.closed->id) : Json()));
  } else if (written) {
    say("Wrote {}{}.", short_path(result.file), remark);
    if (result.closed) say("Closed the idea \"{}\".", result.closed->title);
  } else {
    say("{} was not written. It is a duplicate of:", slug);
    print_duplicates(result.judgement);
  }
  return written ? Exit::done : Exit::refused;
}

}  // namespace cm::cli
