#include "tools/cli/topic_output.h"

#include "index/record_json.h"
#include "tools/cli/output.h"

namespace cm {

void print_duplicates(const Judgement& judgement) {
  for (const auto& match : judgement.matches) {
    if (match.relation == Verdict::fresh) continue;
    say("  {}{}: {}{}", match.slug, match.section.empty() ? "" : " §" + match.section, match.text,
        match.why.empty() ? "" : " (" + match.why + ")");
  }
}

Exit print_committed(const Committed& result, const std::string& slug, std::string_view remark, bool json) {
  const bool written = result.judgement.allows();
  if (json) {
    print_json(to_json(result.judgement)
                   .set("slug", slug)
                   .set("file", text_or_null(result.file.native()))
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

}  // namespace cm
