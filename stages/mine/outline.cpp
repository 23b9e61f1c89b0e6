#include "stages/mine/outline.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/resources.h"
#include "index/ideas.h"
#include "stages/mine/drafts.h"
#include "text/article.h"
#include "text/data_points.h"

namespace cm::mine {
namespace {

std::string figure_list(const index::Idea& idea, const std::vector<index::Evidence>& evidence) {
  Strings texts{idea.angle};
  for (const auto& piece : evidence) texts.push_back(piece.quote);
  std::set<std::string> seen;
  Strings items;
  for (const auto& text : texts) {
    for (const auto& point : text::data_points_in(text)) {
      if (seen.insert(point.value).second) items.push_back(fmt::format("- {}: {}", point.name, point.value));
    }
  }
  return items.empty() ? "None in the evidence." : join(items, "\n");
}

}  // namespace

std::optional<index::Idea> next_to_draft(index::Store& store, const index::Vocabulary& vocabulary,
                                         const index::Location& location) {
  const auto grounds = [&](const index::Idea& idea) {
    return index::grounds_of(store.db(), idea.id).value_or(index::Grounds());
  };
  std::vector<index::Idea> ideas = index::list_ideas(store.db(), location.project.id);
  std::erase_if(ideas, [&](const index::Idea& idea) {
    return idea.status != index::Status::pending || is_taken(draft_file(store, location, slug_of_idea(idea)));
  });
  if (ideas.empty()) return std::nullopt;
  std::ranges::stable_sort(ideas, std::greater(), [&](const index::Idea& idea) { return grounds(idea).score; });
  gate::TopicGate gate(store, vocabulary, location);
  for (const auto& idea : ideas) {
    if (judge_draft(gate, store, location, text::parse_article(outline_of(store, idea)), idea).judgement.allows())
      return idea;
  }
  return std::nullopt;
}

std::string front_matter_of(const index::Idea& idea) {
  return fmt::format("---\ntitle: {}\ndescription: {}\ndraft: true\n---\n", Json(idea.title).dump(),
                     Json(idea.angle.empty() ? idea.title : idea.angle).dump());
}

std::string evidence_list(const std::vector<index::Evidence>& evidence) {
  Strings items;
  for (const auto& piece : evidence) {
    const bool has_lines = !piece.source.starts_with("commit:");
    items.push_back(fmt::format("> {}\n\n`{}`{}{}", one_line(piece.quote), piece.source,
                                has_lines ? fmt::format(", line {}", piece.line) : "",
                                piece.time == 0 ? "" : ", " + format_date(piece.time)));
  }
  return items.empty() ? "None: this idea was added by hand. `cm search` may find some." : join(items, "\n\n");
}

std::string outline_of(index::Store& store, const index::Idea& idea) {
  const auto evidence = index::grounds_of(store.db(), idea.id).value_or(index::Grounds()).evidence;
  return fmt::format(fmt::runtime(built_in_resource("data/notes/outline.md")),
                     fmt::arg("front_matter", front_matter_of(idea)), fmt::arg("figures", figure_list(idea, evidence)),
                     fmt::arg("evidence", evidence_list(evidence)));
}

}  // namespace cm::mine
