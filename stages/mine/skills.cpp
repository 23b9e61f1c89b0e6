#include "stages/mine/skills.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>

#include "agents/agent.h"
#include "base/error.h"
#include "base/unicode.h"
#include "index/runs.h"
#include "stages/mine/drafts.h"
#include "stages/mine/procedures.h"
#include "text/article.h"
#include "text/cues.h"

namespace cm::mine {
namespace {

constexpr std::string_view title_prefix = "Skill: ";
constexpr double covering_share = 0.66;

std::string name_of_skill(const index::Idea& idea) {
  return idea.title.substr(title_prefix.size());
}

// The words that most of the requests share or, failing that, those of the steps that set it apart.
std::string name_for(const Procedure& procedure) {
  static const RE2 plain("[a-z][a-z0-9]{2,19}");
  const auto telling_words = [](std::string_view text) {
    Strings words;
    for (const auto& word : text::words_of(text)) {
      const bool tells =
          RE2::FullMatch(word.text, plain) && !text::is_stop_word(word.text) && !text::has_sign("filler", word.text);
      if (tells && !contains(words, word.text)) words.push_back(word.text);
    }
    return words;
  };
  std::map<std::string, size_t> counts;
  Strings order;
  for (const auto& request : procedure.requests) {
    for (const auto& word : telling_words(request)) {
      if (++counts[text::stem(word)] == 1) order.push_back(word);
    }
  }
  std::erase_if(order, [&](const auto& word) { return 2 * counts[text::stem(word)] <= procedure.requests.size(); });
  if (order.empty()) {
    std::string notable;
    for (const auto& step : procedure.steps) notable += is_routine(step) ? "" : shape_of(step) + " ";
    order = telling_words(notable);
  }
  order.resize(std::min<size_t>(order.size(), 3));
  return order.empty() ? "procedure" : join(order, "-");
}

std::string skill_text(const std::string& name, const Strings& steps, size_t conversations) {
  Strings shapes;
  std::string numbered;
  for (const auto& step : steps) {
    shapes.push_back(shape_of(step));
    numbered += fmt::format("{}. `{}`\n", shapes.size(), step);
  }
  const std::string description =
      fmt::format("This project's procedure for \"{}\": {}. Use it when asked for that task.",
                  replace_all(name, "-", " "), join(shapes, ", then "));
  return fmt::format(
      "---\nname: {}\ndescription: {}\n---\n\n# {}\n\nThese commands were run in this order in {}. Run them one by "
      "one, and stop if one fails.{}\n\n{}",
      name, Json(shorten(description, 1000)).dump(), name,
      count_of(static_cast<std::int64_t>(conversations), "conversation"),
      contains(numbered, "<") ? "\nA word in angle brackets differs each time: ask if the request does not give it."
                              : "",
      numbered);
}

std::vector<Path> existing_skill_files(const Places& places, const index::Location& location) {
  std::vector<Path> files;
  std::set<Path> seen;
  for (const agents::Agent& agent : agents::all_agents()) {
    for (const Path& folder : agent.skill_folders(places, location.checkout)) {
      if (!seen.insert(folder).second) continue;
      std::error_code means_none;
      fs::recursive_directory_iterator item(folder, fs::directory_options::follow_directory_symlink, means_none);
      for (; !means_none && item != fs::recursive_directory_iterator(); item.increment(means_none)) {
        if (item.depth() >= 2) item.disable_recursion_pending();
        const bool is_wanted =
            folder.filename() == "skills" ? item->path().filename() == "SKILL.md" : item->path().extension() == ".md";
        if (is_wanted && is_file(item->path())) files.push_back(item->path());
      }
    }
  }
  return files;
}

// Of the steps that set a procedure apart, the share that a text gives.
double share_given(const Strings& steps, std::string_view text) {
  const std::string plain = one_line(text);
  double notable = 0;
  double given = 0;
  for (const auto& step : steps) {
    const double weight = is_routine(step) ? 0.4 : 1;
    notable += weight;
    if (RE2::PartialMatch(plain, R"((?:^|[^\w-]))" + RE2::QuoteMeta(shape_of(step)) + R"((?:$|[^\w-]))"))
      given += weight;
  }
  return given / notable;
}

gate::Judgement check_skill(index::Store& store, const index::Location& location, const index::Idea& idea,
                            const Strings& steps) {
  gate::Judgement judgement;
  const auto compare = [&](gate::Match match, const std::string& name, std::string_view text) {
    match.similarity = share_given(steps, text);
    const bool has_same_steps = match.similarity >= covering_share;
    if (!has_same_steps && name != name_of_skill(idea)) return;
    match.relation = judgement.verdict = index::Verdict::duplicate;
    match.text = match.slug = name;
    match.why = has_same_steps ? "the same commands" : "the same name";
    judgement.matches.push_back(std::move(match));
  };
  for (const auto& file : existing_skill_files(store.places, location)) {
    const Path name = file.filename() == "SKILL.md" ? file.parent_path().filename() : file.stem();
    compare({.kind = gate::MatchKind::instruction, .file = file, .line = 1}, name, read_file(file));
  }
  for (const auto& other : index::list_ideas(store.db(), location.project.id)) {
    if (other.id == idea.id || !is_skill(store.db(), other)) continue;
    compare({.kind = gate::MatchKind::pool_dup, .id = other.id}, name_of_skill(other), other.angle);
  }
  std::ranges::stable_sort(judgement.matches, std::greater(), &gate::Match::similarity);
  return judgement;
}

Ruled accept_skill(index::Store& store, const index::Location& location, const index::Idea& idea,
                   const std::optional<std::string>& draft) {
  const index::Grounds grounds = *index::grounds_of(store.db(), idea.id);
  const std::string name = name_of_skill(idea);
  Ruled ruled{.judgement = check_skill(store, location, idea, grounds.steps)};
  if (!ruled.judgement.allows()) {
    const gate::Match& match = ruled.judgement.matches.front();
    ruled.summary = fmt::format("The skill {} was not added: {} has {}", name,
                                match.file.empty() ? match.text : match.file.string(), match.why);
    return ruled;
  }
  ruled.file = agents::lead_agent().skill_folders(store.places, location.checkout).front() / name / "SKILL.md";
  if (!is_within(real_path(ruled.file), real_path(location.checkout)))
    fail("{} leads out of the project", ruled.file.string());
  create_file(store, ruled.file, draft.value_or(skill_text(name, grounds.steps, grounds.evidence.size())));
  ruled.summary = fmt::format("Added the skill {} as {}", name, ruled.file.string());
  return ruled;
}

void remove_draft(index::Store& store, const Path& file, const std::string& content) {
  if (!swap_file(file, content, std::nullopt)) return;
  index::log_file_change(store.db(), {file, content, std::nullopt});
  std::error_code not_empty;
  fs::remove(file.parent_path(), not_empty);
  fs::remove(file.parent_path().parent_path(), not_empty);
}

}  // namespace

std::vector<Proposal> mine_skills(index::Store& store, const index::Location& location) {
  std::vector<Proposal> proposals;
  for (const auto& procedure : find_procedures(store.db(), location.project.id)) {
    const std::string name = name_for(procedure);
    Proposal proposal{.idea = {.project = location.project.id,
                               .title = std::string(title_prefix) + name,
                               .angle = join(procedure.steps, "; "),
                               .added = now()},
                      .grounds = {static_cast<double>(procedure.evidence.size()), procedure.evidence, procedure.steps}};
    proposal.idea.id = index::idea_id(location.project, proposal.idea.title);
    if (index::grounds_of(store.db(), proposal.idea.id)) continue;
    proposal.judgement = check_skill(store, location, proposal.idea, procedure.steps);
    if (proposal.judgement.allows()) {
      proposal.draft = skill_draft(store, location, proposal.idea);
      index::Transaction transaction(store.db());
      index::save_idea(store.db(), proposal.idea);
      index::save_grounds(store.db(), proposal.idea.id, proposal.grounds);
      if (!is_file(proposal.draft))
        create_file(store, proposal.draft, skill_text(name, procedure.steps, procedure.evidence.size()));
      transaction.commit();
    }
    if (proposal.judgement.allows() || proposal.judgement.matches.front().kind != gate::MatchKind::pool_dup)
      proposals.push_back(std::move(proposal));
  }
  return proposals;
}

bool is_skill(index::Database& db, const index::Idea& idea) {
  return !index::grounds_of(db, idea.id).value_or(index::Grounds()).steps.empty();
}

Path skill_draft(const index::Store& store, const index::Location& location, const index::Idea& idea) {
  const Path folder = drafts_folder(store, location);
  Path file = folder / "skills" / name_of_skill(idea) / "SKILL.md";
  if (!is_within(real_path(file), real_path(folder))) fail("{} leads out of {}", file.string(), folder.string());
  return file;
}

Ruled rule_on_idea(index::Store& store, const index::Location& location, std::string_view id, Ruling ruling) {
  auto idea = idea_named(store, location, id);
  if (!idea || idea->status != index::Status::pending) fail("there is no open idea {}", id);
  const Path file = is_skill(store.db(), *idea) ? skill_draft(store, location, *idea) : Path();
  if (file.empty() && ruling == Ruling::accept) fail("{0} is a topic: `cm draft-outline {0}` drafts it", idea->id);

  index::Transaction transaction(store.db());
  const auto draft = file.empty() ? std::nullopt : read_if_exists(file);
  Ruled ruled = ruling == Ruling::accept ? accept_skill(store, location, *idea, draft)
                                         : Ruled{.summary = "Rejected " + idea->title};
  if (!ruled.judgement.allows()) return ruled;
  idea->status = ruling == Ruling::accept ? index::Status::superseded : index::Status::forgotten;
  index::save_idea(store.db(), *idea);
  if (draft) remove_draft(store, file, *draft);
  transaction.commit();
  return ruled;
}

}  // namespace cm::mine
