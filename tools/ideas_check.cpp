#include <iostream>
#include <map>

#include "base/error.h"
#include "stages/gate/gate.h"
#include "stages/gate/topics.h"
#include "tools/cli/command.h"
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
      const index::Location location = project.empty() ? usual : finder.locate(real_path(store.places.expand(project)));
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
  const std::string kind = arguments.has("--kind") ? arguments.one_of("--kind", {"memory", "topic"}) : "memory";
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

}  // namespace
}  // namespace cm::cli
