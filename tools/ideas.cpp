// The gate and the pool of topics, for scripts and agents.
#include <iostream>
#include <map>

#include <algorithm>
#include "base/error.h"
#include "index/ideas.h"
#include "index/memories.h"
#include "index/record_json.h"
#include "stages/gate/gate.h"
#include "stages/gate/topics.h"
#include "stages/mine/drafts.h"
#include "tools/cli/command.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

// Opens each project's gates once.
class Checker {
 public:
  explicit Checker(index::Store& store) : store_(store), vocabulary_(store.db()) {}

  gate::Judgement check(const index::Location& location, const std::string& kind, const std::string& text,
                        const std::string& angle) {
    if (trim(text).empty()) fail("there is nothing to check: give a statement, as in `cm ideas-check \"Use pnpm\"`");
    if (kind == "topic") return opened(topic_gates_, location).check(text, angle);
    if (kind != "memory") fail("\"kind\" must be memory or topic, not \"{}\"", kind);
    return opened(gates_, location).check(text);
  }

 private:
  template <typename AnyGate>
  AnyGate& opened(std::map<Path, AnyGate>& gates, const index::Location& location) {
    return gates.try_emplace(location.checkout, store_, vocabulary_, location).first->second;
  }

  index::Store& store_;
  index::Vocabulary vocabulary_;
  std::map<Path, gate::Gate> gates_;
  std::map<Path, gate::TopicGate> topic_gates_;
};

// A bad line gets an answer too, so that the answers stay in step with the questions.
Exit check_batch(const Arguments& arguments, index::Store& store) {
  Checker checker(store);
  index::ProjectFinder finder(store);
  const index::Location usual = arguments.location(store);
  size_t number = 0;
  for (std::string line; std::getline(std::cin, line);) {
    const std::string place = fmt::format("line {} of standard input", ++number);
    if (trim(without_bom(line)).empty()) continue;
    try {
      const auto request = Json::try_parse(line);
      if (!request || !(*request)["text"].is_text()) fail(R"(expected JSON such as {{"text": "Use pnpm"}})");
      const std::string project = (*request)["project"].text();
      const index::Location location = project.empty() ? usual : finder.locate(store.places.resolve(project));
      print_json(to_json(checker.check(location, (*request)["kind"].text(arguments.text("--kind", "memory")),
                                       (*request)["text"].text(), (*request)["angle"].text())));
    } catch (const Error& error) {
      const std::string message = place + ": " + error.what();
      warn(message);
      print_json(Json::object({{"allow", false}, {"verdict", {}}, {"conflicts", Json::array()}, {"error", message}}));
    }
    std::fflush(stdout);
  }
  return Exit::done;
}

std::string place_of(const gate::Match& match) {
  if (match.kind == gate::MatchKind::instruction) return fmt::format("{}:{}", short_path(match.file), match.line);
  const std::string name = match.slug.empty() ? match.id : match.slug;
  return fmt::format("{} {}{}", name_of(match.kind), name, match.section.empty() ? "" : " §" + match.section);
}

void show(const gate::Judgement& judgement) {
  print_line(name_of(judgement.verdict));
  for (const auto& match : judgement.matches) {
    const std::string_view relation = match.relation == index::Verdict::fresh ? "close" : name_of(match.relation);
    say("  {:.2f} {}{}  {}\n       {}", match.similarity, relation, match.why.empty() ? "" : " (" + match.why + ")",
        place_of(match), match.text);
  }
}

Exit ideas_check_main(const Arguments& arguments) {
  const std::string kind = arguments.one_of("--kind", {"memory", "topic"});
  if (arguments.has("--batch") && arguments.has("TEXT")) fail("--batch reads standard input and takes no text");
  index::Store store(index::Access::read);
  if (arguments.has("--batch")) return check_batch(arguments, store);
  const gate::Judgement judgement =
      Checker(store).check(arguments.location(store), kind, arguments.text("TEXT"), arguments.text("--angle"));
  if (arguments.json()) {
    print_json(to_json(judgement));
  } else {
    show(judgement);
  }
  return judgement.allows() ? Exit::done : Exit::refused;
}

const Registration ideas_check_command([] {
  return Command{"ideas-check",
                 Group::stages,
                 "Ask the gate whether a statement or topic is new, a duplicate or a conflict; stores nothing",
                 "cm ideas-check \"Use pnpm, never npm\"\ncm ideas-check --kind topic \"Pooling connections\"",
                 {{"[TEXT...]", "The statement, or the topic's title"},
                  {"--kind", "memory (the default) or topic", "KIND"},
                  {"--angle", "What the topic would add", "TEXT"},
                  {"--batch", "Read {text, kind, angle, project} lines and print one JSON line for each"}},
                 ideas_check_main};
});

Exit add_topic(const Arguments& arguments, index::Store& store, const index::Location& location) {
  const std::string title = arguments.text("TEXT");
  const index::Vocabulary vocabulary(store.db());
  const gate::Judgement judgement =
      gate::TopicGate(store, vocabulary, location).admit(title, arguments.text("--angle"));
  const std::string id = index::idea_id(location.project, title);
  if (arguments.json()) {
    print_json(to_json(judgement).set("id", judgement.allows() ? Json(id) : Json()));
  } else if (judgement.allows()) {
    say("In the pool as {}: {}", id, title);
  } else {
    say("Blocked as a duplicate of:");
    print_duplicates(judgement);
  }
  return judgement.allows() ? Exit::done : Exit::refused;
}

Exit ideas_add_main(const Arguments& arguments) {
  const bool is_topic = arguments.one_of("--kind", {"memory", "topic"}) == "topic";
  if (!is_topic && arguments.has("--angle")) fail("only a topic has an angle; add --kind topic");
  review::Remembrance request = remembrance_from(arguments);
  index::Store store(index::Access::write);
  const index::Location location = arguments.location(store);
  const index::Run run(store.db(), "ideas-add");
  if (is_topic) return add_topic(arguments, store, location);
  publish::absorb_all_edits(store, location);
  request.doubt = "added as an idea";
  return print_admitted(review::remember(store, location, request), arguments.json());
}

const Registration ideas_add_command([] {
  return Command{
      "ideas-add",
      Group::stages,
      "Put an idea into the pool, if the gate lets it",
      "cm ideas-add \"Retry failed webhooks three times\"\ncm ideas-add --kind topic \"Sizing a connection pool\"",
      with_remembrance_options({{"TEXT...", "A statement, or a topic's title"},
                                {"--kind", "memory (the default) or topic", "KIND"},
                                {"--angle", "What the topic would say", "TEXT"}}),
      ideas_add_main};
});

std::int64_t list_topics(index::Database& db, std::optional<index::RowId> project, const std::string& status,
                         bool json) {
  std::vector<std::pair<index::Idea, index::Grounds>> topics;
  for (const auto& idea : index::list_ideas(db, project)) {
    if (status == "all" || name_of(idea.status) == status)
      topics.emplace_back(idea, index::grounds_of(db, idea.id).value_or(index::Grounds()));
  }
  std::ranges::stable_sort(topics, std::greater(), [](const auto& topic) { return topic.second.score; });
  for (const auto& [idea, grounds] : topics) {
    if (!json) {
      say("{}  {:<13}{}{}", idea.id, "topic", idea.title, idea.angle.empty() ? "" : ": " + idea.angle);
      continue;
    }
    print_json(
        Json::object({{"id", idea.id},
                      {"kind", "topic"},
                      {"project", index::find_project(db, idea.project).value_or(index::Project()).root.native()},
                      {"text", idea.title},
                      {"title", idea.title},
                      {"angle", idea.angle},
                      {"slug", mine::slug_of_idea(idea)},
                      {"status", name_of(idea.status)},
                      {"score", grounds.score},
                      {"evidence", Json::array_of(grounds.evidence)}}));
  }
  return std::ssize(topics);
}

Exit ideas_list_main(const Arguments& arguments) {
  const std::string kind = arguments.one_of("--kind", {"all", "memory", "topic"});
  const std::string status = arguments.one_of("--status", {"pending", "superseded", "forgotten", "all"});
  index::Store store(index::Access::read);
  const auto project = arguments.selected_project(store);
  std::int64_t count = kind == "memory" ? 0 : list_topics(store.db(), project, status, arguments.json());
  for (const auto& memory : index::list_memories(store.db(), project)) {
    if (kind == "topic" || memory.status() != index::Status::pending || (status != "pending" && status != "all"))
      continue;
    arguments.json() ? print_json(memory_json(store.db(), memory).set("kind", "memory").set("text", memory.value))
                     : print_memory(memory);
    ++count;
  }
  if (count == 0 && !arguments.json()) say("The pool is empty.");
  return Exit::done;
}

const Registration ideas_list_command([] {
  return Command{
      "ideas-list",
      Group::stages,
      "List the pool",
      "cm ideas-list --kind topic",
      {{"--kind", "memory, topic or all (the default)", "KIND"},
       {"--status", "Of topics: pending (the default), superseded (drafted), forgotten (rejected) or all", "STATUS"}},
      ideas_list_main};
});

}  // namespace
}  // namespace cm::cli
