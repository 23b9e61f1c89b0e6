#include "tools/mcp/tools.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>

#include "base/error.h"
#include "base/lists.h"
#include "index/checkpoints.h"
#include "index/memories.h"
#include "index/privacy.h"
#include "stages/gate/standing.h"
#include "stages/gate/topics.h"
#include "stages/night/agent_work.h"
#include "stages/night/night.h"
#include "stages/publish/publish.h"
#include "stages/recall/concept_search.h"
#include "stages/recall/pull.h"
#include "stages/recall/search.h"
#include "stages/review/decisions.h"
#include "text/redact.h"
#include "tools/mcp/remember.h"

namespace cm::mcp {
namespace {

constexpr Time writers_patience = 20 * one_second;  // clients give up on a call after a minute
constexpr size_t most_listed = 10;

struct Call {
  index::Store& store;
  index::Location location;
  Json arguments;
  StopIfCancelled stop_if_cancelled;

  std::string text(std::string_view name) const { return std::string(trim(arguments[name].text())); }
  std::string filled_text(std::string_view name) const {
    if (text(name).empty()) fail("`{}` is empty", name);
    return text(name);
  }
  std::optional<index::RowId> selected_project() const {
    return arguments["all_projects"].boolean() ? std::nullopt : std::optional(location.project.id);
  }
  std::string note_space() const { return text("namespace").empty() ? "default" : text::redact(text("namespace")); }
};

std::string search_tool(const Call& call) {
  recall::Search search{
      .query = call.text("query"), .project = call.selected_project(), .folder = call.location.checkout};
  recall::read_filters(search, call.arguments);
  if (call.arguments["query"].is_null() && search.file.empty()) fail("`query` is required, unless `file` is given");
  const std::vector<recall::Hit> hits = recall::Searcher(call.store).find(search);
  if (!hits.empty()) return describe(hits);
  return search.project ? "Nothing found. Try other words, or all_projects." : "Nothing found.";
}

std::string pull_tool(const Call& call) {
  return recall::pull(call.store, call.filled_text("id"), static_cast<size_t>(call.arguments["around"].integer(2)));
}

std::string concepts_tool(const Call& call) {
  const index::Vocabulary vocabulary(call.store.db());
  auto found = recall::find_concepts(call.store.db(), vocabulary, call.filled_text("pattern"), call.selected_project());
  keep_first(found, most_listed);
  Strings lines;
  for (auto& uses : found) {
    const size_t sources = uses.sources.size();
    keep_first(uses.sources, most_listed);
    lines.push_back(to_json(uses).set("source_count", sources).dump());
  }
  return lines.empty() ? "No source or memory covers that. `search` looks at every word." : join(lines, "\n");
}

std::string check_tool(const Call& call) {
  const index::Vocabulary vocabulary(call.store.db());
  const std::string text = call.filled_text("text");
  return to_json(call.text("kind") == "topic"
                     ? gate::TopicGate(call.store, vocabulary, call.location).check(text, call.text("angle"))
                     : gate::Gate(call.store, vocabulary, call.location).check(text))
      .dump();
}

// Adds the files that changed, and why any did not.
Json published(const Call& call, const index::Memory& memory, Json result) {
  Strings files;
  Strings problems;
  for (const auto& publication : publish::publish(call.store, review::reach_of(call.store, memory, call.location))) {
    for (const auto& change : publication.changes) files.push_back(change.file);
    if (!publication.problem().empty()) problems.push_back(publication.problem());
  }
  if (!problems.empty()) result.set("problems", problems);
  return result.set("files_changed", files);
}

std::string remember_tool(const Call& call) {
  const review::Remembrance request{
      .text = call.filled_text("text"),
      .origin = index::Origin::agent,
      .scope = from_name<index::Scope>(call.text("scope")).value_or(index::Scope::project),
      .category = from_name<index::Category>(call.text("category")),
      .key = call.text("key"),
      .paths = call.arguments["paths"].texts()};
  const index::Run run(call.store.db(), "mcp remember");
  publish::absorb_all_edits(call.store, call.location);
  const auto [admitted, origin, remark] =
      remember_for_agent(call.store, call.location, request, call.text("quote"), call.stop_if_cancelled);
  Json result = to_json(admitted).set("origin", name_of(origin));
  if (!remark.empty()) result.set("remark", remark);
  if (admitted.fate == gate::Fate::pending)
    result.set("next", "It waits until the user runs `cm review`. Tell them so.");
  return (admitted.fate == gate::Fate::active ? published(call, admitted.memory, result) : result).dump();
}

std::string dream_tool(const Call& call) {
  index::Database& db = call.store.db();
  const index::Run run(db, "mcp dream");
  const Json answer = call.arguments["answer"];
  if (answer.is_null()) {
    const night::RequestPage page =
        night::request_page(call.store, call.location, call.arguments["page"].integer(1), std::nullopt);
    if (page.next != 0) return fmt::format("{}\nNext: page {}.", page.text, page.next);
    return page.text.empty() ? "Nothing is unread."
                             : page.text + "\nThat is all. Call this tool again with your `answer`.";
  }
  if (!answer["facts"].is_array()) fail("`answer` must have a list of \"facts\"");
  const reading::Written written = night::take_agents_answer(call.store, call.location, answer);
  Strings lines;
  for (const auto& admitted : written.admitted) {
    lines.push_back(
        fmt::format("{} ({})", reading::describe(admitted),
                    count_of(gate::conversations_in(index::evidence_of(db, admitted.memory.id)), "conversation")));
  }
  for (const auto& refusal : written.refused)
    lines.push_back(fmt::format("refused facts[{}]: {}", refusal.index, refusal.reason));
  lines.push_back(published(call, {.project = call.location.project.id}, Json::object()).dump());
  night::finish_dream(call.store);
  lines.emplace_back(night::has_unread_turns(call.store, call.location.project.id) ? "More is unread."
                                                                                   : "All is read.");
  return join(lines, "\n");
}

std::string forget_tool(const Call& call) {
  const index::Run run(call.store.db(), "mcp forget");
  publish::absorb_all_edits(call.store, call.location);
  index::Memory memory = review::resolve_memory(call.store.db(), call.location.project.id, call.filled_text("id"));
  call.stop_if_cancelled();
  review::forget(call.store, memory);
  const Json result = Json::object({{"id", memory.id}, {"value", memory.value}, {"status", name_of(memory.status())}});
  return published(call, memory, result).dump();
}

std::string why_tool(const Call& call) {
  return to_json(call.store.db(), review::receipt_for(call.store, call.location.project.id, call.filled_text("id")))
      .dump();
}

std::string set_note_tool(const Call& call) {
  if (index::is_excluded(call.store, call.location)) fail("this project is excluded, so cm keeps nothing of it");
  const index::WorkingNote note{
      .space = call.note_space(),
      .key = text::redact(call.filled_text("key")),
      .value = text::redact(call.arguments["value"].text()),
      .expires = now() + call.arguments["ttl_seconds"].integer(one_day / one_second) * one_second};
  index::save_working_note(call.store.db(), call.location.project.id, note);
  return note.value.empty() ? "Removed." : fmt::format("Kept until {}.", format_time(note.expires));
}

std::string get_note_tool(const Call& call) {
  const std::string key = text::redact(call.text("key"));
  Strings lines;
  for (const auto& note : index::working_notes(call.store.db(), call.location.project.id, call.note_space())) {
    if (!key.empty() && note.key != key) continue;
    lines.push_back(
        Json::object({{"key", note.key}, {"value", note.value}, {"expires", format_time(note.expires)}}).dump());
  }
  return lines.empty() ? fmt::format("No such note in the namespace \"{}\".", call.note_space()) : join(lines, "\n");
}

struct Tool {
  std::string_view name;
  index::Access access;
  std::string (*run)(const Call&);
};

constexpr std::array tools{
    Tool{"search", index::Access::read, search_tool},
    Tool{"pull", index::Access::read, pull_tool},
    Tool{"concepts-find", index::Access::read, concepts_tool},
    Tool{"check", index::Access::read, check_tool},
    Tool{"remember", index::Access::write, remember_tool},
    Tool{"dream", index::Access::write, dream_tool},
    Tool{"forget", index::Access::write, forget_tool},
    Tool{"why", index::Access::read, why_tool},
    Tool{"working-note-set", index::Access::append, set_note_tool},
    Tool{"working-note-get", index::Access::read, get_note_tool},
};

// Opening the store would wait for as long as a dream takes.
void wait_for_other_writers(const StopIfCancelled& stop_if_cancelled) {
  const Path lock = Places::from_environment().lock_file();
  const Time deadline = now() + writers_patience;
  while (is_file(lock) && !FileLock::try_to_take(lock)) {
    stop_if_cancelled();
    if (now() > deadline) fail("another cm is writing, most likely a dream. Nothing was changed; try again later");
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

}  // namespace

std::string run_tool(std::string_view name, const Json& arguments, const Path& folder,
                     const StopIfCancelled& stop_if_cancelled) {
  const auto* tool = std::ranges::find(tools, name, &Tool::name);
  if (tool == tools.end()) fail("there is no tool {}", name);
  if (tool->access == index::Access::write) wait_for_other_writers(stop_if_cancelled);
  index::Store store(tool->access);
  const std::string other = arguments["project"].text();
  const index::Location location =
      index::ProjectFinder(store).locate(other.empty() ? folder : real_path(folder / store.places.expand(other)));
  stop_if_cancelled();
  return tool->run({store, location, arguments, stop_if_cancelled});
}

}  // namespace cm::mcp
